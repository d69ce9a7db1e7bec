// The watcher compares the file's bytes ten times a second. Unlike inotify or time stamps, that
// works for every way of saving: in place, by renaming over, through a link, on a network share.
#include "app/user_kernel/watcher.hpp"

#include <chrono>
#include <condition_variable>
#include <optional>
#include <utility>

#include "app/user_kernel/core/source.hpp"

namespace kernelscope::user_kernel {
namespace {

using namespace std::chrono_literals;

// False if asked to stop.
bool pause(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

struct Contents {
  std::string source;
  Includes includes;

  friend bool operator==(const Contents&, const Contents&) = default;
};

std::optional<Contents> contents(const std::string& path) {
  try {
    const std::string source = normalise_source(read_source(path));
    return Contents{source, read_includes(source, folder_of(path))};
  } catch (const KernelError&) {
    return std::nullopt;
  }
}

}  // namespace

Watcher::Watcher(std::string path, int architecture, std::function<void()> on_change,
                 SharedKernel built)
    : path_(std::move(path)),
      on_change_(std::move(on_change)),
      compiler_(architecture),
      state_{.latest = {}, .last_good = std::move(built)},
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

Watcher::State Watcher::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Watcher::publish(const State& state) {
  {
    const std::scoped_lock lock(mutex_);
    state_ = state;
  }
  if (on_change_) on_change_();
}

void Watcher::watch(const std::stop_token& stop) {
  const std::stop_callback interrupt(stop, [this] { compiler_.shut_down(); });
  State state = this->state();
  std::optional<Contents> compiled = contents(path_);
  for (;;) {
    state.latest = std::make_shared<Compilation>(
        compiled ? compiler_.compile(path_, compiled->source) : compiler_.compile(path_));
    if (stop.stop_requested()) return;
    if (state.latest->kernel) state.last_good = state.latest->kernel;
    state.compiling = false;
    ++state.revision;
    publish(state);

    // In the middle of a save the file may be missing, empty or half written, so a change counts
    // once two looks agree on it.
    std::optional<Contents> seen = compiled;
    for (bool settled = false; !settled;) {
      if (!pause(seen == compiled ? 100ms : 40ms, stop)) return;
      const std::optional<Contents> before = std::exchange(seen, contents(path_));
      settled = seen != compiled && seen == before;
    }
    compiled = std::move(seen);
    state.compiling = true;
    publish(state);
  }
}

}  // namespace kernelscope::user_kernel

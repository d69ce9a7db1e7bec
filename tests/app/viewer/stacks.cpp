// With KERNELSCOPE_STACKS=SECONDS, prints where every thread stands that often. For hosts with no
// debugger; addr2line reads the offsets.
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "app/live/task_thread.hpp"

namespace {

void print_stack(int /*signal*/) {
  std::array<void*, 24> frames{};
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
}

void watch(const std::stop_token& stop) {
  const char* seconds = std::getenv("KERNELSCOPE_STACKS");
  if (seconds == nullptr) return;
  std::signal(SIGUSR2, print_stack);
  while (kernelscope::live::rest(stop, std::chrono::seconds(std::strtol(seconds, nullptr, 10)))) {
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      const int thread = std::stoi(task.path().filename());
      dprintf(STDERR_FILENO, "--- process %d, thread %d\n", getpid(), thread);
      tgkill(getpid(), thread, SIGUSR2);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

const std::jthread watcher(watch);

}  // namespace

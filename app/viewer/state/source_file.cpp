#include "app/viewer/state/source_file.hpp"

#include <algorithm>
#include <map>

#include "app/base/embedded.hpp"
#include "app/code/version_files.hpp"

namespace kernelscope::viewer {
namespace {

// Null for a user's kernel, whose version lasts only until its next build.
const Version* built_in(const Version* version, Operation operation) {
  return std::ranges::count(versions(operation), version) > 0 ? version : nullptr;
}

const std::vector<std::string>& known_files_of(const Version& version) {
  static std::map<const Version*, std::vector<std::string>> known;
  const auto [entry, is_new] = known.try_emplace(&version);
  if (is_new) entry->second = files_of(version);
  return entry->second;
}

}  // namespace

// A file that does not compile matters more than whatever is running.
SourceFile source_on_show(const State& state) {
  const Operation operation = state.operation();
  const auto& latest = state.kernel.latest;
  const bool cannot_be_chosen =
      latest &&
      (!latest->kernel || (!state.machine.gpu && latest->kernel->version.operation == operation));
  const bool has_errors = latest && !latest->kernel;
  const Version* read = has_errors ? nullptr : built_in(state.code.version, operation);
  if (read == nullptr && latest && (state.chains[state.shown()].user_kernel || cannot_be_chosen)) {
    return {.path = state.kernel_path, .text = latest->source, .diagnostics = latest->diagnostics};
  }
  const Version* version = read != nullptr ? read : built_in(&state.version(), operation);
  if (version == nullptr) return {};
  const std::vector<std::string>& files = known_files_of(*version);
  const auto chosen = std::ranges::find(files, state.code.file);
  const std::string& path = chosen != files.end() ? *chosen : files.front();
  return {path, embedded_file(path), version, files};
}

SharedKernel rung_on_show(const State& state) {
  const SharedKernel& last = state.kernel.latest->kernel;
  const Version* wanted = state.code.version != nullptr ? state.code.version : &state.version();
  for (const SharedKernel& rung : rungs_of(last)) {
    if (&rung->version == wanted) return rung;
  }
  return last;
}

std::optional<CodeWanted> subject_of(const State& state, assembly::Language language) {
  const SourceFile source = source_on_show(state);
  if (source.built_in != nullptr && source.built_in->on_gpu()) return {{language, source.built_in}};
  if (source.built_in != nullptr || source.path.empty() || !state.kernel.latest->kernel) return {};
  return {{language, nullptr, rung_on_show(state)}};
}

std::optional<CodeWanted> assembly_on_show(const State& state) {
  const Display& display = state.display;
  return display.source && display.assembly ? subject_of(state, *display.assembly) : std::nullopt;
}

}  // namespace kernelscope::viewer

// Which file, and whose PTX or SASS, the Source panel shows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

// Its views last until the state changes.
struct SourceFile {
  std::string path;
  std::string_view text;
  const Version* built_in = nullptr;        // null for the user's file
  std::span<const std::string> files = {};  // all of that version's
  std::span<const user_kernel::Diagnostic> diagnostics = {};
};

SourceFile source_on_show(const State& state);

// Of the user's file, which has been compiled. Null if that failed.
SharedKernel rung_on_show(const State& state);

// Empty for a CPU version, and for a file that does not compile.
std::optional<CodeWanted> subject_of(const State& state, assembly::Language language);

// Empty too while it is closed.
std::optional<CodeWanted> assembly_on_show(const State& state);

}  // namespace kernelscope::viewer

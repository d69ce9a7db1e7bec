// What SAM's three calls share. Each has a kernel of its own for `tuned`, and otherwise puts a few
// plain passes around the operation whose versions it takes.
#pragma once

#include <optional>

#include "gpu/engine/engine.hpp"
#include "kernelscope/sam.hpp"

namespace kernelscope::detail::sam {

struct State {
  State(std::string_view work, Operation operation, Size max_size, const Options& options)
      : setup(work, find_version(operation, options.version), max_size, options) {}

  [[nodiscard]] bool is_tuned() const { return setup.version().name == "tuned"; }
  [[nodiscard]] Memory memory() const { return setup.version().memory; }

  template <class Scratch>
  void reserve(const Options& options) {
    Arena counting(nullptr, setup.max_size(), options.batch, 0);
    static_cast<void>(Scratch(counting));
    workspace = setup.allocate(counting, options);
  }

  [[nodiscard]] Context context_for(const AnyView& input, Stream stream) const;

  // Throws an ArgumentError unless the view has one channel, of a sample that is `allowed`.
  void check_type(const AnyView& view, bool allowed, std::string_view what) const;

  Setup setup;
  std::optional<Engine> engine;  // unless its own kernel does all
  Buffer workspace;
};

}  // namespace kernelscope::detail::sam

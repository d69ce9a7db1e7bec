// What is wrong with a rung's use of shared memory, in words.
#pragma once

#include <string>
#include <vector>

#include "app/trace/races/watch.hpp"
#include "app/trace/trace.hpp"

namespace kernelscope::trace {

struct SharedFault {
  Hazard::Kind kind = {};
  Line line = {};
  Line other_line = {};  // of a race; the same or a later one
  std::string example = {};

  // Without the example.
  [[nodiscard]] std::string headline(std::string_view own_file) const;
};

struct SharedCheck {
  std::vector<SharedFault> faults = {};  // races first, and one for each line or pair of lines
  bool poison_changes_output = false;
  std::vector<std::string> caveats = {};  // that it was sampled, or could not run

  void add(const WatchedKernel& kernel, const Probed& probed);

  [[nodiscard]] bool has(Hazard::Kind kind) const;
  [[nodiscard]] bool fails() const { return has(Hazard::Kind::race) || poison_changes_output; }
  // The first few faults. Empty if there are none.
  [[nodiscard]] std::string description(std::string_view own_file) const;
};

}  // namespace kernelscope::trace

// What limits a kernel, in plain words.
#pragma once

#include <string>
#include <vector>

#include "app/trace/limits/demands.hpp"

namespace kernelscope::trace {

struct Trace;

struct Verdict {
  // The limit first, and the rest by their time. None is longer than the kernel, and only those
  // that cost a quarter of its time have a line. Empty if they could not be worked out.
  std::vector<Demand> demands = {};
  bool is_explained = false;  // or else even the first takes too little of the time
  bool is_near_floor = false;
  std::string failure = {};  // why there are no demands

  // "unknown" if nothing explains the time.
  [[nodiscard]] std::string_view limit_name() const;
  // Of no number if no line is blamed.
  [[nodiscard]] Line line() const;
};

// The trace has its times, and the kernel its report.
Verdict judge(const Trace& trace, const KernelTrace& kernel, std::array<Demand, limits> demands);

// The limit and its share, the evidence, and what to try. A line of `own_file` is told by its
// number alone.
std::string verdict_text(const Trace& trace, const KernelTrace& kernel, std::string_view own_file);

// As in "the constant cache".
std::string_view title_of(Limit limit);

// What the later version does about the limit of the earlier one's longest kernel. Empty if that
// has none, or was near its floor.
std::string relief_text(const Trace& earlier, std::string_view earlier_name, const Trace& later);

// As in "25% occupancy, limited by registers".
std::string occupancy_text(const KernelFacts& facts);

}  // namespace kernelscope::trace

// The time that each of the GPU's resources needs for a kernel: its count over its rate.
#pragma once

#include <array>

#include "app/trace/limits/rates.hpp"
#include "app/trace/line.hpp"

namespace kernelscope::trace {

struct KernelTrace;

// The last three are not units that can be busy.
enum class Limit : std::uint8_t {
  issue,
  special,
  doubles,
  shared,
  constant,
  local,
  global,
  dram,
  atomics,
  blocks,
  latency,
  tail
};
inline constexpr int limits = 12;

std::string_view name_of(Limit limit);

// The hardware behind the limits. One limit can use several, and several can share one.
enum class Unit : std::uint8_t {
  schedulers,
  integer_pipe,
  multiply_pipe,
  single_pipe,
  special_pipe,
  double_pipe,
  constant_cache,
  l1_data,
  l1_tags,
  l2,
  one_l2_line,
  dram,
  launcher,
  waiting
};

struct Demand {
  Limit limit = {};
  Unit unit = {};  // of those that it uses, the one that needs longest
  // Where limits share a unit, the one that uses it most has the time of them all.
  double time_us = 0;
  double own_us = 0;
  Line line = {};  // that costs most
  double line_us = 0;
  Counters accesses = {};  // of that line, for a limit of memory
  Space space = {};        // of those
  double count = 0;        // of instructions or bytes
  double active = 1;       // the share of the lanes in its instructions
};

// In the order of the limits. The kernel has its report.
std::array<Demand, limits> demands_of(const KernelTrace& kernel, const assembly::Routine& sass,
                                      const Rates& rates);

}  // namespace kernelscope::trace

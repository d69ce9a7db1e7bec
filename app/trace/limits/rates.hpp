// How fast this GPU's units work, as tiny kernels measure them.
#pragma once

#include "kernelscope/stopwatch.hpp"

namespace kernelscope::trace {

// Of the L2 cache. A large one keeps a copy in each of its halves, and none is ever filled evenly.
inline constexpr double usable_l2_share = 0.45;

// Each rate is of the whole GPU, in a microsecond. An instruction is one warp's.
struct Rates {
  int multiprocessors = 0;
  double l2_bytes = 0;  // that can be used
  double cycles = 0;

  double instructions = 0;
  double integer = 0;   // instructions of the pipe for logic, sums, shifts and comparisons
  double multiply = 0;  // of integers
  double single = 0;
  double special = 0;
  double doubles = 0;

  double wavefronts = 0;
  double shuffles = 0;
  double cache_lines = 0;  // that the L1 cache looks up
  double constant_addresses = 0;
  double l2_loads = 0;  // sectors
  double l2_stores = 0;
  double dram_bytes = 0;

  double shared_atomics = 0;  // wavefronts
  double spread_atomics = 0;  // sectors of global memory
  double same_atomics = 0;    // in one cache line

  double blocks = 0;

  // These are times.
  double launch_us = 0;  // of an empty kernel, as the stopwatch sees it
  double l2_wait_us = 0;
  double dram_wait_us = 0;
  double block_wait_us = 0;  // from one block's end until the next runs in its place
  double l2_line_loads = 0;
  double l2_line_stores = 0;
};

// Of the current device. The first call for each measures them, so nothing else may run on it then.
const Rates& rates_of_this_gpu(Stopwatch& stopwatch, Stream stream);

// Its multiprocessors' cycles in a microsecond, at this moment.
double measure_clock(Stream stream);

}  // namespace kernelscope::trace

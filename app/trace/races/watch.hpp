// Runs a version with its shared memory watched.
#pragma once

#include <functional>

#include "app/trace/probes/probed_kernels.hpp"
#include "app/trace/races/hazards.hpp"

namespace kernelscope::trace {

struct Coverage {
  Count blocks = 0;  // of all the kernel's launches
  Count watched = 0;
  bool is_cut_short = false;  // the log was full before those blocks ended
};

struct WatchedKernel {
  Launch launch = {};  // the first
  Coverage coverage = {};
  std::vector<Hazard> hazards = {};
};

// Of the kernels that `is_watched` picks. If any reads a byte that nothing wrote, the version's
// last run is one in which the shared memory of each such kernel starts full of `poison`.
std::vector<WatchedKernel> watch_shared(ProbedKernels& probed, const Runnable& version,
                                        const std::function<bool(const void* kernel)>& is_watched,
                                        std::uint8_t poison);

}  // namespace kernelscope::trace

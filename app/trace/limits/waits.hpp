// How long a warp would take with a multiprocessor to itself.
#pragma once

#include <functional>

#include "app/trace/limits/machine_code.hpp"

namespace kernelscope::trace {

// For each instruction, the cycles for which a warp issued it or waited for its result, over all
// its executions. `latency_of` gives the cycles until an instruction's result is there.
std::vector<double> cycles_alone(std::span<const Execution> code,
                                 const std::function<double(const Execution&)>& latency_of);

}  // namespace kernelscope::trace

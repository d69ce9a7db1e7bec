// Gradient and suppression in one kernel, which `fused` and the two rungs after it share.
#pragma once

#include "gpu/canny/job.hpp"

namespace kernelscope::detail::canny {

// The stage "classify". It leaves each pixel's state in the job's `edges`.
void classify_tiles(const Job& job, const Context& context);

}  // namespace kernelscope::detail::canny

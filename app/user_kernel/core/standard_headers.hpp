// NVRTC has no standard headers. These stand in for those that code written for nvcc includes.
#pragma once

#include "app/user_kernel/core/source.hpp"

namespace kernelscope::user_kernel {

Includes standard_headers();

}  // namespace kernelscope::user_kernel

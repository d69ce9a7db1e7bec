// Two halves as one word, and back.
#pragma once

#include <cuda_fp16.h>

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

__device__ inline u32 bits_of(half2 pair) { return reinterpret_cast<const u32&>(pair); }
__device__ inline half2 halves_of(u32 bits) { return reinterpret_cast<const half2&>(bits); }

}  // namespace kernelscope::detail

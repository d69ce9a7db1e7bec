// The gradient's length by the hardware's square root estimate.
//
// No root of an integer up to 255 x 255 lies within 0.0004 of a half, and the estimate is far
// closer than that, so it rounds to the same byte.
#pragma once

#include "gpu/device/kernel.cuh"
#include "gpu/gradients/gradient.hpp"

namespace kernelscope::detail::sobel {

using namespace gradients;

__device__ inline float estimate_root(float value) {
  float root = 0;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
  return root;
}

__device__ inline u8 fast_length(Gradient g) {
  const float length = estimate_root(static_cast<float>(g.dx * g.dx + g.dy * g.dy));
  return static_cast<u8>(min(__float2int_rn(length), 255));
}

}  // namespace kernelscope::detail::sobel

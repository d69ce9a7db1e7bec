// Sobel, tuned: 16 columns a thread, two pixels an instruction.
//
// A thread walks down its columns, so each row is unpacked once and addresses are worked out once
// for 16 pixels. Gradients are exact in half precision. Capping and rounding ride on multiplies,
// which keeps the slow conversion unit free for the square roots. It loses to `naive` on a small
// image, which gives it too few warps, each with several rows to walk.
#include "gpu/sobel/fast_length.cuh"
#include "gpu/sobel/gradient_pairs.cuh"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

constexpr int rows_per_warp = 4;

// Adding 2^23 rounds to an integer, and leaves it in the float's low byte.
__device__ u32 length_in_low_byte(float squared) {
  const float fraction = __saturatef(estimate_root(squared) * (1 / (255 * unit)));
  return __float_as_uint(fmaf(fraction, 255, 0x1p23F));
}

__device__ uint4 lengths(const GradientRow& gradient) {
  u32 bytes[vector_bytes];
#pragma unroll
  for (int i = 0; i < pairs_per_lane; ++i) {
    const float2 squared = squared_length(gradient.dx[i], gradient.dy[i]);
    bytes[i] = length_in_low_byte(squared.x);
    bytes[i + pairs_per_lane] = length_in_low_byte(squared.y);
  }
  const auto word = [&](int i) {
    return gather_bytes<0>(bytes[i], bytes[i + 1], bytes[i + 2], bytes[i + 3]);
  };
  return {word(0), word(4), word(8), word(12)};
}

template <bool batched>
__global__ void __launch_bounds__(threads_in(max_strip_warps)) walk_strips(Job job, int rows) {
  const Strip strip = stage_strip<reflect, batched>(job.gray, rows, 1);
  GradientWalker walker(strip, 0);
  strip.write<2>(job.magnitude,
                 [&](int row) { return lengths(walker.advance(strip.row(row + 1))); });
}

void run(const Job& job, const Context& context) {
  context.launch("magnitude", context.images > 1 ? walk_strips<true> : walk_strips<false>,
                 strip_grid(context, rows_per_warp, 1), job, rows_per_warp);
}

}  // namespace

Rung<Job> tuned() {
  return {{.summary = "A thread walks down 16 columns, with two exact gradients an instruction.",
           .stages = {"magnitude"},
           .blocks = stacked_warps(4, max_strip_warps),
           .drawback = "A small image gives it few warps, each with several rows to walk."},
          run};
}

}  // namespace kernelscope::detail::sobel

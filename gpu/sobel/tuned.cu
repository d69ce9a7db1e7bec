// Sobel, tuned: 16 columns a thread, two pixels an instruction.
//
// A thread walks down its columns, so each row is unpacked once and addresses are worked out once
// for 16 pixels. Gradients are exact in half precision. Capping and rounding ride on multiplies,
// which keeps the slow conversion unit free for the square roots. A smaller image gets shorter
// walks, and a small one with ragged rows goes by bytes (short_columns.cuh).
#include "gpu/runtime/short_columns.cuh"
#include "gpu/runtime/streamed_strip.cuh"
#include "gpu/sobel/fast_length.cuh"
#include "gpu/sobel/gradient_pairs.cuh"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

constexpr int rows_per_warp = 4;
constexpr int column_rows = 4;
constexpr int small_pixels = 4000;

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

template <class AnyStrip>
__device__ void walk(AnyStrip strip, Plane<u8> magnitude) {
  GradientWalker walker(strip, 0);
  strip.template write<2>(magnitude,
                          [&](int row) { return lengths(walker.advance(strip.row(row + 1))); });
}

__global__ void __launch_bounds__(threads_in(max_strip_warps)) walk_streamed(Job job, int rows) {
  walk(StreamedStrip<reflect, 1, rows_per_warp>(job.gray, rows), job.magnitude);
}

__global__ void __launch_bounds__(threads_in(max_strip_warps)) walk_staged(Job job, int rows) {
  walk(stage_strip<reflect>(job.gray, rows, 1), job.magnitude);
}

__global__ void walk_bytes(Job job) {
  const int x = grid_column();
  const int top = grid_row() * column_rows;
  wait_for_previous_kernel();
  if (!job.gray.contains(x, top)) return;
  const int columns[] = {reflect(x - 1, job.gray.width), x, reflect(x + 1, job.gray.width)};
  int pixels[column_rows + 2][3];
#pragma unroll
  for (int j = 0; j < column_rows + 2; ++j) {
    const u8* row = job.gray.row(reflect(min(top + j - 1, job.gray.height), job.gray.height));
    for (int i = 0; i < 3; ++i) pixels[j][i] = row[columns[i]];
  }
#pragma unroll
  for (int row = 0; row < column_rows; ++row) {
    const Gradient own = gradient([&](int i, int j) { return pixels[row + 1 + j][1 + i]; });
    if (top + row < job.gray.height) job.magnitude(x, top + row) = fast_length(own);
  }
}

void run(const Job& job, const Context& context) {
  const int rows = rows_to_fill(context, 1, rows_per_warp);
  if (can_stream(job.gray) && has_aligned_rows(job.magnitude)) {
    return context.launch("magnitude", walk_streamed, streamed_grid(context, rows), job, rows);
  }
  if (is_small(context, small_pixels)) {
    return context.launch("magnitude", walk_bytes, short_columns_grid(context, column_rows), job);
  }
  context.launch("magnitude", walk_staged, strip_grid(context, rows, 1), job, rows);
}

}  // namespace

Rung<Job> tuned() {
  return {{.summary = "A thread walks down 16 columns, with two exact gradients an instruction.",
           .stages = {"magnitude"},
           .blocks = stacked_warps(4, max_strip_warps),
           .drawback = "A small image takes little but the launch, and it has more code to fetch."},
          run};
}

}  // namespace kernelscope::detail::sobel

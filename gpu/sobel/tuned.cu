// Sobel, tuned: 16 columns a thread, two pixels an instruction.
//
// A thread walks down its columns, so each row is unpacked once and addresses are worked out once
// for 16 pixels. Gradients are exact in half precision. A multiply rounds and the packing caps,
// which keeps the slow conversion unit free for the square roots. A smaller image gets shorter
// walks, and the smallest go by words, or by bytes if their rows are ragged (short_columns.cuh).
#include "gpu/device/short_columns.cuh"
#include "gpu/device/streamed_strip.cuh"
#include "gpu/gradients/gradient_pairs.cuh"
#include "gpu/gradients/gradient_words.cuh"
#include "gpu/sobel/fast_length.cuh"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

constexpr int chunk = 3;  // of streamed rows
constexpr int long_walk = 4 * chunk;
constexpr int staged_rows = 4;
constexpr int column_rows = 4;

// For each multiprocessor.
constexpr int most_pixels_by_words = 3000;
constexpr int most_pixels_by_bytes = 4000;

// The least float is 2^-149, so this product rounds to an integer, which its bits spell.
__device__ int rounded_length(float squared) {
  return __float_as_int(estimate_root(squared) * (0x1p-149F / unit));
}

// Each is capped at 255.
__device__ u32 pack_bytes(const int* four) {
  u32 word = 0;
  for (const int first : {2, 0}) {
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
        : "+r"(word)
        : "r"(four[first + 1]), "r"(four[first]));
  }
  return word;
}

__device__ uint4 lengths(const GradientRow& gradient) {
  int all[vector_bytes];
#pragma unroll
  for (int i = 0; i < pairs_per_lane; ++i) {
    const float2 squared = squared_length(gradient.dx[i], gradient.dy[i]);
    all[i] = rounded_length(squared.x);
    all[i + pairs_per_lane] = rounded_length(squared.y);
  }
  return {pack_bytes(all), pack_bytes(all + 4), pack_bytes(all + 8), pack_bytes(all + 12)};
}

template <class AnyStrip>
__device__ void walk(AnyStrip strip, Plane<u8> magnitude) {
  GradientWalker walker(strip, 0);
  strip.template write<2>(magnitude,
                          [&](int row) { return lengths(walker.advance(strip.row(row + 1))); });
}

__global__ void __launch_bounds__(threads_in(max_strip_warps)) walk_streamed(Job job, int rows) {
  walk(StreamedStrip<reflect, 1, chunk>(job.gray, rows), job.magnitude);
}

template <bool batched>
__global__ void __launch_bounds__(threads_in(max_strip_warps)) walk_staged(Job job, int rows) {
  walk(stage_strip<reflect, batched>(job.gray, rows, 1), job.magnitude);
}

__global__ void __launch_bounds__(threads_in(max_strip_warps)) take_words(Job job) {
  const int x = grid_column() * word_pixels;
  const int y = grid_row();
  wait_for_previous_kernel();
  if (!job.gray.contains(x, y)) return;
  const ThreeRows<0> rows = load_three_rows(job.gray, x, y);
  store_word(job.magnitude, x, y, word_from([&](int i) { return fast_length(rows.gradient(i)); }));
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

// Long walks repeat fewer rows, but repay their uneven end only from two waves on.
int streamed_rows(const Context& context) {
  const int in_one_wave = rows_to_fill(context, 1, 2 * long_walk);
  return in_one_wave == 2 * long_walk ? long_walk : std::min(in_one_wave, chunk);
}

void run(const Job& job, const Context& context) {
  if (is_small(context, most_pixels_by_words) && has_whole_words(job.gray) &&
      has_whole_words(job.magnitude)) {
    return context.launch("magnitude", take_words, starting_early(context.grid({word_pixels, 1})),
                          job);
  }
  if (can_stream(job.gray) && has_aligned_rows(job.magnitude)) {
    const int rows = streamed_rows(context);
    return context.launch("magnitude", walk_streamed, streamed_grid(context, rows), job, rows);
  }
  if (is_small(context, most_pixels_by_bytes)) {
    return context.launch("magnitude", walk_bytes, short_columns_grid(context, column_rows), job);
  }
  const int rows = rows_to_fill(context, 1, staged_rows);
  context.launch("magnitude", context.images > 1 ? walk_staged<true> : walk_staged<false>,
                 strip_grid(context, rows, 1), job, rows);
}

}  // namespace

Rung tuned() {
  return {{.summary = "A thread walks down 16 columns, with two exact gradients an instruction.",
           .stages = {"magnitude"},
           .blocks = stacked_warps(4, max_strip_warps),
           .drawback = "A small image takes little but the launch, and it has more code to fetch."},
          run};
}

}  // namespace kernelscope::detail::sobel

// Blur, walking down the columns.
//
// A thread takes several rows in turn, so the sums that `wide` passes between threads stay in its
// own registers: no tile and no barrier. It sums along each row once, and adds that to every
// output row whose window holds it. It loses on a small image, which gives it too few threads, and
// a large size costs it registers, and rows above and below that other threads sum too.
#include <algorithm>

#include "gpu/blur/radius.hpp"
#include "gpu/device/words.cuh"

namespace kernelscope::detail::blur {
namespace {

constexpr int max_threads = 256;  // leaves each thread the registers for the largest size

// A longer walk wastes less on the rows above and below it, but makes fewer threads.
constexpr int rows_per_thread(int radius) { return std::max(8, 2 * radius); }

template <int radius>
__global__ void __launch_bounds__(max_threads) smooth(const __grid_constant__ Job job, int rows) {
  const int x = grid_column() * word_pixels;
  const int top = grid_row() * rows;
  if (!job.gray.contains(x, top)) return;

  // Once row y is taken, sums[j] is the total so far of output row y - radius + j.
  constexpr int size = 2 * radius + 1;
  u32 sums[size][word_pixels] = {};
  walk_down<radius, reflect>(job.gray, x, top, rows, [&](int y, const auto& row) {
#pragma unroll
    for (int pixel = 0; pixel < word_pixels; ++pixel) {
      u32 along_row = 0;
#pragma unroll
      for (int i = 0; i < size; ++i) along_row += job.taps.weights[i] * row[pixel - radius + i];
#pragma unroll
      for (int j = 0; j < size; ++j) {
        const u32 so_far = j + 1 < size ? sums[j + 1][pixel] : 0;
        sums[j][pixel] = so_far + job.taps.weights[size - 1 - j] * along_row;
      }
    }
    if (y - radius < top) return;
    store_word(job.blurred, x, y - radius, word_from([&](int i) { return round_sum(sums[0][i]); }));
  });
}

void run(const Job& job, const Context& context) {
  with_fixed_radius(job, [&](auto radius, const Job& fixed) {
    const int rows = rows_per_thread(radius);
    context.launch("smooth", smooth<radius()>, context.grid({word_pixels, rows}), fixed, rows);
  });
}

}  // namespace

Rung column_walk() {
  return {{.summary = "A thread walks down four columns with its sums in registers: no tile.",
           .stages = {"smooth"},
           .blocks = {.preferred = {32, 4}, .max_threads = max_threads},
           .drawback = "A small image gives it few threads, each with several rows to walk."},
          run};
}

}  // namespace kernelscope::detail::blur

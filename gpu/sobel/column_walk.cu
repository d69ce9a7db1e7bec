// Sobel, walking down the columns.
//
// In `wide`, three threads load each row and sum along it. Here a thread takes several rows in turn
// and keeps the last two rows' sums in registers, so a new row of output costs one of input.
// It loses on a small image, which gives it too few threads, each with several rows to walk.
#include "gpu/gradients/gradient_words.cuh"
#include "gpu/sobel/fast_length.cuh"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

constexpr int rows_per_thread = 8;
constexpr int max_threads = 256;

__global__ void __launch_bounds__(max_threads) magnitude(Job job) {
  const int x = grid_column() * word_pixels;
  const int top = grid_row() * rows_per_thread;
  if (!job.gray.contains(x, top)) return;

  ThreeRows<0> rows;
  walk_down<1, reflect>(job.gray, x, top, rows_per_thread, [&](int y, const auto& row) {
    rows.push(row);
    if (y - 1 < top) return;
    store_word(job.magnitude, x, y - 1,
               word_from([&](int i) { return fast_length(rows.gradient(i)); }));
  });
}

void run(const Job& job, const Context& context) {
  context.launch("magnitude", magnitude, context.grid({word_pixels, rows_per_thread}), job);
}

}  // namespace

Rung column_walk() {
  return {{.summary = "A thread walks down four columns, and keeps the rows above in registers.",
           .stages = {"magnitude"},
           .blocks = {.preferred = {32, 4}, .max_threads = max_threads},
           .drawback = "A small image gives it few threads, each with several rows to walk."},
          run};
}

}  // namespace kernelscope::detail::sobel

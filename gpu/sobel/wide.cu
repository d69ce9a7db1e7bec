// Sobel, with wide loads and stores.
//
// Addresses and borders are most of `fast_sqrt`, and a tile only added to them. So this goes back
// to global memory and gives a thread four pixels, as a word: they share that work, and nine loads
// do for 32. It loses on rows that do not start on a word, which go by bytes.
#include "gpu/gradients/gradient_words.cuh"
#include "gpu/sobel/fast_length.cuh"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

__global__ void __launch_bounds__(1024, 1) magnitude(Job job) {
  const int x = grid_column() * word_pixels;
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;

  const ThreeRows<0> rows = load_three_rows(job.gray, x, y);
  store_word(job.magnitude, x, y, word_from([&](int i) { return fast_length(rows.gradient(i)); }));
}

void run(const Job& job, const Context& context) {
  context.launch("magnitude", magnitude, context.grid({word_pixels, 1}), job);
}

}  // namespace

Rung wide() {
  return {{.summary = "Four pixels a thread, as whole words: they share addresses and borders.",
           .stages = {"magnitude"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "A small image gives it few threads, and unaligned rows go by bytes."},
          run};
}

}  // namespace kernelscope::detail::sobel

// Canny, classifying with wide loads and stores.
//
// With hysteresis cheap, most of the time goes to filling the classifier's two tiles. Here a thread
// owns four pixels and loads the five rows around them as words, so all that it compares is in its
// own registers. It measures 18 gradients for those four, and that still costs less than sharing
// them did. It loses on rows that do not start on a word, which go by bytes.
#include "gpu/canny/classify_words.cuh"
#include "gpu/canny/linked_hysteresis.cuh"

namespace kernelscope::detail::canny {
namespace {

constexpr int max_threads = 256;

__global__ void __launch_bounds__(max_threads) classify(Job job, Plane<u8> states) {
  const int x = grid_column() * word_pixels;
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;

  const auto load = [&](int j) { return WordRow<reach, repeat>(job.gray, x, y + j); };
  const WordRow<reach, repeat> loaded[] = {load(-2), load(-1), load(0), load(1), load(2)};
  PixelRows pixels;
  pixels.push(loaded[0]);
  pixels.push(loaded[1]);
  MeasuredRow measured[3];
#pragma unroll
  for (int j = -1; j <= 1; ++j) {
    pixels.push(loaded[reach + j + 1]);
    measured[1 + j] = measure(pixels, job, x, y + j);
  }
  store_word(states, x, y, states_of(measured, job.thresholds));
}

void run(const Job& job, const Context& context) {
  const auto hysteresis = context.scratch<LinkedHysteresis>();
  context.launch("classify", classify, context.grid({word_pixels, 1}), job, hysteresis.states);
  hysteresis.run(job.edges, context);
}

}  // namespace

Rung wide() {
  return {{.summary = "Four pixels a thread, as whole words, are classified in registers.",
           .stages = {"classify", "pack", "link", "paint"},
           .blocks = {.preferred = {32, 8}, .max_threads = max_threads},
           .drawback = "A small image gives it few threads, and unaligned rows go by bytes."},
          run,
          reserve<LinkedHysteresis>};
}

}  // namespace kernelscope::detail::canny

// Canny, classifying on a walk down the columns.
//
// In `wide`, five threads load each row and three measure it. Here a thread takes several rows in
// turn and keeps the sums and magnitudes above in registers, so a new row of states costs one row
// of each. It loses on a small image, which gives it too few threads, each with several rows to
// walk.
#include "gpu/canny/classify_words.cuh"
#include "gpu/canny/linked_hysteresis.cuh"

namespace kernelscope::detail::canny {
namespace {

constexpr int rows_per_thread = 16;
constexpr int max_threads = 256;

__global__ void __launch_bounds__(max_threads) classify(Job job, Plane<u8> states) {
  const int x = grid_column() * word_pixels;
  const int top = grid_row() * rows_per_thread;
  if (!job.gray.contains(x, top)) return;

  // Magnitudes are one row behind the pixels, and states two.
  PixelRows pixels;
  MeasuredRow measured[3] = {};
  const auto take = [&](int y, const auto& row) {
    pixels.push(row);
    measured[0] = measured[1];
    measured[1] = measured[2];
    measured[2] = measure(pixels, job, x, y - 1);
    if (y - reach >= top) store_word(states, x, y - reach, states_of(measured, job.thresholds));
  };
  walk_down<reach, repeat>(job.gray, x, top, rows_per_thread, take);
}

void run(const Job& job, const Context& context) {
  const auto hysteresis = context.scratch<LinkedHysteresis>();
  context.launch("classify", classify, context.grid({word_pixels, rows_per_thread}), job,
                 hysteresis.states);
  hysteresis.run(job.edges, context);
}

}  // namespace

Rung column_walk() {
  return {{.summary = "A thread walks down four columns, and measures each row only once.",
           .stages = {"classify", "pack", "link", "paint"},
           .blocks = {.preferred = {32, 4}, .max_threads = max_threads},
           .drawback = "A small image gives it few threads, each with several rows to walk."},
          run,
          reserve<LinkedHysteresis>};
}

}  // namespace kernelscope::detail::canny

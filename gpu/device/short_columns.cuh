// A small image, a few pixels of one column to a thread.
//
// Such an image's time is the launch, one wait for its pixels, and a wait for each stretch of code
// that is fetched cold. Bytes need no code for a row's ragged ends, and make many more threads.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

// Whether the call is one image, of at most that many pixels for each multiprocessor.
inline bool is_small(const Context& context, int pixels) {
  return context.images == 1 &&
         context.image.pixels() <= std::int64_t{pixels} * context.multiprocessors;
}

inline Grid short_columns_grid(const Context& context, int rows) {
  return starting_early(context.grid({1, rows}));
}

// Stores pixel_at(x, y) for this thread's pixels. All its loads come before its stores.
template <int rows, class PixelAt>
__device__ void write_short_column(Plane<u8> output, PixelAt pixel_at) {
  const int x = grid_column();
  const int top = grid_row() * rows;
  wait_for_previous_kernel();
  if (!output.contains(x, top)) return;
  u8 pixels[rows];
#pragma unroll
  for (int j = 0; j < rows; ++j) pixels[j] = pixel_at(x, min(top + j, output.height - 1));
#pragma unroll
  for (int j = 0; j < rows; ++j) {
    if (top + j < output.height) output(x, top + j) = pixels[j];
  }
}

}  // namespace kernelscope::detail

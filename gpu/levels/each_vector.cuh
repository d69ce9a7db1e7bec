// How the blocks of a histogram read an image.
#pragma once

#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::levels {

// Calls visit(vector, available) for every `step`th vector in raster order, from the one numbered
// `own`. `available` counts the bytes up to the row's end, and those past it are zeros.
template <class Visit>
__device__ void each_vector(Plane<const u8> bytes, u32 own, u32 step, Visit visit) {
  constexpr int loads_in_flight = 4;
  const u32 columns = divide_up(bytes.width, vector_bytes);
  const u32 vectors = columns * bytes.height;
  // Finding each vector afresh would cost more than counting its pixels.
  const int step_across = static_cast<int>(step % columns) * vector_bytes;
  const std::ptrdiff_t step_bytes = step / columns * bytes.pitch + step_across;
  const int row_bytes = static_cast<int>(columns) * vector_bytes;
  int to_end = bytes.width - static_cast<int>(own % columns) * vector_bytes;
  const u8* from = bytes.data + own / columns * bytes.pitch + (bytes.width - to_end);
  while (own < vectors) {
    Vector loaded[loads_in_flight];
    int available[loads_in_flight];
#pragma unroll
    for (int j = 0; j < loads_in_flight; ++j, own += step) {
      available[j] = own < vectors ? to_end : 0;
      if (available[j] > 0) loaded[j] = load_vectors<1>(from, available[j]);
      from += step_bytes;
      to_end -= step_across;
      if (to_end <= 0) {
        from += bytes.pitch - row_bytes;
        to_end += row_bytes;
      }
    }
#pragma unroll
    for (int j = 0; j < loads_in_flight; ++j) {
      if (available[j] <= 0) break;
      visit(loaded[j], available[j]);
    }
  }
}

}  // namespace kernelscope::detail::levels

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
  for (u32 first = own; first < vectors; first += loads_in_flight * step) {
    Vector loaded[loads_in_flight];
    int available[loads_in_flight];
#pragma unroll
    for (int j = 0; j < loads_in_flight; ++j) {
      const u32 index = first + j * step;
      const int x = static_cast<int>(index % columns) * vector_bytes;
      available[j] = index < vectors ? bytes.width - x : 0;
      if (available[j] > 0) loaded[j] = load_vectors<1>(&bytes(x, index / columns), available[j]);
    }
#pragma unroll
    for (int j = 0; j < loads_in_flight; ++j) {
      if (available[j] <= 0) break;
      visit(loaded[j], available[j]);
    }
  }
}

}  // namespace kernelscope::detail::levels

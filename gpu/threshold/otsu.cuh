// Otsu's level on the GPU, for threshold and for label.
#pragma once

#include "gpu/runtime/kernel.cuh"
#include "gpu/threshold/otsu.hpp"

namespace kernelscope::detail::threshold {

struct Otsu {
  explicit Otsu(Arena& arena)
      : histograms(arena.take<u32>(std::size_t{gray_levels} * arena.images)) {}

  // The stages are "histogram" and "otsu". The images' levels lie `spacing` ints apart.
  void run(Plane<const u8> gray, int* levels, int spacing, const Context& context) const;

  u32* histograms;
};

}  // namespace kernelscope::detail::threshold

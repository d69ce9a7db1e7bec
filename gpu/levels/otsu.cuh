// Otsu's level on the GPU, for threshold and for label.
#pragma once

#include <algorithm>

#include "gpu/device/kernel.cuh"
#include "gpu/levels/otsu.hpp"

namespace kernelscope::detail::levels {

struct Otsu {
  static constexpr int max_sharing_blocks = 160;  // in all

  explicit Otsu(Arena& arena)
      : histograms(arena.take<u32>(std::size_t{gray_levels} *
                                   std::max(arena.images, int{max_sharing_blocks}))) {}

  // The stages are "histogram" and "otsu". The images' levels lie `spacing` ints apart.
  void run(Plane<const u8> gray, int* levels, int spacing, const Context& context) const;

  u32* histograms;  // one for each block, so that none has to be cleared first
};

}  // namespace kernelscope::detail::levels

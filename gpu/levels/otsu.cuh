// Otsu's or Li's level on the GPU, for threshold and for label.
#pragma once

#include <algorithm>

#include "gpu/device/kernel.cuh"
#include "gpu/levels/rule.hpp"

namespace kernelscope::detail::levels {

struct Otsu {
  static constexpr int max_sharing_blocks = 160;  // in all

  explicit Otsu(Arena& arena)
      : histograms(arena.take<u32>(std::size_t{gray_levels} *
                                   std::max(arena.images, int{max_sharing_blocks}))) {}

  // The stages are "histogram", and "otsu" or "li". The images' levels lie `spacing` ints apart.
  void run(Plane<const u8> gray, int* levels, int spacing, const Context& context,
           const Rule& rule = {}) const;

  u32* histograms;  // one for each block, so that none has to be cleared first
};

// Goes on from `dark` through the levels `first` to `first + last` in OpenCV's order, and gives
// each its class. The arrays start at `first`, and `filled` has a bit for each count that is not 0.
// It passes over empty levels once the mean has stopped changing, as they cannot beat the level
// before.
__device__ inline DarkClass walk_in_order(DarkClass dark, int first, int last, const u32* counts,
                                          const u32* filled, double per_pixel, DarkClass* classes) {
  for (int level = 0; level <= last; ++level) {
    const double mean_before = dark.mean;
    dark.add(first + level, rounded_product(counts[level], per_pixel));
    classes[level] = dark;
    if (counts[level] != 0 || dark.mean != mean_before) continue;
    const u32 ahead = filled[level / warp_size] >> level % warp_size;
    level = ahead != 0 ? level + lowest_bit(ahead) - 1 : level | (warp_size - 1);
  }
  return dark;
}

}  // namespace kernelscope::detail::levels

// Otsu's level of 16-bit images on the GPU.
#pragma once

#include "gpu/levels/otsu.cuh"

namespace kernelscope::detail::levels {

struct DeepOtsu {
  static constexpr int chunk_levels = 1024;
  static constexpr int chunks = levels_of<u16> / chunk_levels;
  // A histogram takes 256 KiB, so a larger batch goes in turns.
  static constexpr int most_images = 64;

  // What one chunk of levels came to.
  struct Contest {
    Split best;
    u64 best_score;    // the bits of a double
    Totals before;     // of the chunks below it
    DeepSplits image;  // whose `passed_over` is of this chunk alone
  };

  explicit DeepOtsu(Arena& arena)
      : histograms(arena.take<u32>(std::size_t{levels_of<u16>} *
                                   std::min(arena.images, int{most_images}))),
        contests(
            arena.take<Contest>(std::size_t{chunks} * std::min(arena.images, int{most_images}))) {}

  // As Otsu::run().
  void run(Plane<const u16> gray, int* levels, int spacing, const Context& context) const;

  u32* histograms;
  Contest* contests;
};

template <class Pixel>
using OtsuOf = std::conditional_t<sizeof(Pixel) == 1, Otsu, DeepOtsu>;

}  // namespace kernelscope::detail::levels

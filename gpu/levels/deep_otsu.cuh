// Otsu's level of 16-bit images on the GPU.
#pragma once

#include "gpu/levels/otsu.cuh"

namespace kernelscope::detail::levels {

struct DeepOtsu {
  static constexpr int chunk_levels = 1024;
  static constexpr int chunks = levels_of<u16> / chunk_levels;
  // A histogram takes 256 KiB, so a larger batch goes in turns.
  static constexpr int most_images = 64;

  // What the scores of one chunk of levels came to. Scores are the bits of doubles.
  struct Contest {
    u64 best;
    u64 second;
    int best_level;
    int highest;  // of the whole image's values
    u64 sum;      // likewise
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

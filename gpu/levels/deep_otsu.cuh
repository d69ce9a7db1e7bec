// Otsu's or Li's level of 16-bit images on the GPU.
#pragma once

#include "gpu/levels/otsu.cuh"

namespace kernelscope::detail::levels {

struct DeepOtsu {
  static constexpr int chunk_levels = 1024;
  static constexpr int chunks = levels_of<u16> / chunk_levels;
  // An image takes 768 KiB, so a larger batch goes in turns.
  static constexpr int most_images = 64;

  // What one chunk of levels came to.
  struct Contest {
    Split best;
    u64 best_score;  // the bits of a double
    Totals before;   // of the chunks below it
  };

  // All that is gathered about one image, from zeros.
  struct alignas(16) Tally {
    u32 counts[levels_of<u16>];
    Totals totals[chunks];
    Contest contests[chunks];
    Totals all;
    u32 highest;  // these two as in DeepSplits
    u32 passed_over;
    u32 inverted_least;
  };

  explicit DeepOtsu(Arena& arena)
      : tallies(arena.take<Tally>(std::min(arena.images, int{most_images}))),
        steps(arena.take<double>(std::size_t{levels_of<u16>} *
                                 std::min(arena.images, int{most_images}))) {}

  // As Otsu::run().
  void run(Plane<const u16> gray, int* levels, int spacing, const Context& context,
           const Rule& rule) const;

  Tally* tallies;
  double* steps;  // Li's, for each level of each image
};

template <class Pixel>
using OtsuOf = std::conditional_t<sizeof(Pixel) == 1, Otsu, DeepOtsu>;

}  // namespace kernelscope::detail::levels

// What the rungs with one thread a pixel share: a link for each pixel, and the numbering.
#pragma once

#include "gpu/label/foreground.cuh"

namespace kernelscope::detail::label {

constexpr u32 background = ~0U;

struct PixelRoots {
  explicit PixelRoots(Arena& arena)
      : otsu(arena),
        changed(arena.take_zeros<u32>(1)),
        width(arena.image.width),
        words_per_row(divide_up(width, warp_size)),
        links(arena.take<u32>(arena.image.pixels())),
        words(arena.take<RootWord>(std::size_t{1} * words_per_row * arena.image.height)),
        roots_above(arena.take<u32>(arena.image.height)) {}

  // Raster order.
  [[nodiscard]] __device__ u32 index(int x, int y) const { return static_cast<u32>(y) * width + x; }

  // Links each foreground pixel to itself. The stages are Otsu's and "start".
  void start(const Job& job, const Context& context) const;

  // Once every link is its component's first pixel, numbers those pixels in raster order and
  // writes the labels. The stages are "count roots", "sum rows" and "write".
  void number(const Job& job, const Context& context) const;

  // 32 pixels of a row.
  struct RootWord {
    u32 roots;
    u32 roots_to_the_left;
  };

  Otsu otsu;
  u32* changed;
  int width;
  int words_per_row;
  u32* links;  // a pixel's index, or `background`
  RootWord* words;
  u32* roots_above;
};

}  // namespace kernelscope::detail::label

// The background as bits, 32 rows of a column to a word, from which a rise takes a few
// instructions.
//
//          row   word   the rise of row 4 is the nearer of two set bits,
//            0    .     found by counting zeros
//            1    1   <- 3 up
//            2    .
//            3    .     A word with no set bit above or below a row has
//            4    .     its `reach` instead: how far beyond that end of
//            5    .     the word the column's next background is.
//            6    1   <- 2 down
#pragma once

#include "gpu/distance/rise_plane.cuh"

namespace kernelscope::detail::distance {

constexpr int word_rows = 32;

struct ColumnBits {
  explicit ColumnBits(Arena& arena)
      : stride(divide_up(arena.image.width, warp_size) * warp_size),
        bands(divide_up(arena.image.height, word_rows)),
        words(arena.take<u32>(std::size_t{1} * stride * bands * arena.images)),
        reaches(arena.take<u32>(std::size_t{1} * stride * bands * arena.images)) {}

  // The stages are "pack" and "reach".
  void fill(Plane<const u8> mask, const Context& context) const;

  // The stage is "rises".
  void expand(Plane<u16> rises, const Context& context) const;

  [[nodiscard]] __device__ std::size_t index(int image, int x, int band) const {
    return (std::size_t{1} * image * bands + band) * stride + x;
  }

  // Of the pixel in that row of a word. A reach has the distance upwards in its low half.
  __device__ static u32 rise_in(u32 word, u32 reach, int row) {
    const u32 above = word << (word_rows - 1 - row);
    const u32 below = word >> row;
    const u32 up = above != 0 ? __clz(static_cast<int>(above)) : row + (reach & 0xffff);
    const u32 down = below != 0 ? lowest_bit(below) : word_rows - 1 - row + (reach >> 16);
    return min(min(up, down), u32{endless});
  }

  int stride;  // the columns past the image's are not background
  int bands;
  u32* words;
  u32* reaches;
};

}  // namespace kernelscope::detail::distance

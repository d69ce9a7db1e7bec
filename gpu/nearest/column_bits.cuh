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

#include "gpu/device/kernel.cuh"
#include "gpu/nearest/squares.hpp"

namespace kernelscope::detail::nearest {

constexpr int word_rows = 32;

struct ColumnBits {
  explicit ColumnBits(Arena& arena)
      : stride(divide_up(arena.image.width, warp_size) * warp_size),
        bands(divide_up(arena.image.height, word_rows)),
        words(arena.take<u32>(std::size_t{1} * stride * bands * arena.images)),
        reaches(arena.take<u32>(std::size_t{1} * stride * bands * arena.images)) {}

  // The stage is "pack". It also clears a flag, if it is given one.
  void pack(Plane<const u8> mask, const Context& context, u32* flag = nullptr) const;

  // That and "reach".
  void fill(Plane<const u8> mask, const Context& context) const;

  // The stage is "rises".
  void expand(Plane<u16> rises, const Context& context) const;

  [[nodiscard]] __device__ std::size_t index(int image, int x, int band) const {
    return (std::size_t{1} * image * bands + band) * stride + x;
  }

  // Of the word at that index, with the distance upwards in its low half. It is `endless` where
  // `most_bands` more words hold no background.
  [[nodiscard]] __device__ u32 find_reach(std::size_t index, int band, int most_bands) const {
    return reach_from<-1>(words + index, min(band, most_bands)) |
           reach_from<1>(words + index, min(bands - 1 - band, most_bands)) << 16;
  }

  // Four words are loaded at once, so a column with no background takes a quarter of the waits.
  template <int direction>
  [[nodiscard]] __device__ u32 reach_from(const u32* word, int bands_beyond) const {
    constexpr int at_once = 4;
    for (int passed = 0; passed < bands_beyond; passed += at_once) {
      u32 beyond[at_once];
#pragma unroll
      for (int i = 0; i < at_once; ++i)
        beyond[i] = passed + i < bands_beyond ? word[direction * (passed + i + 1) * stride] : 0;
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        if (beyond[i] != 0)
          return (passed + i) * word_rows + 1 +
                 (direction < 0 ? __clz(static_cast<int>(beyond[i])) : lowest_bit(beyond[i]));
      }
    }
    return endless;
  }

  // Of the pixel in that row of a word.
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

}  // namespace kernelscope::detail::nearest

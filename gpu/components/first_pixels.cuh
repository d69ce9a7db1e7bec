// Numbers objects in the raster order of their first pixels. Each of those is a bit, and its number
// is the count of the bits up to it.
#pragma once

#include "gpu/components/forest.cuh"

namespace kernelscope::detail::components {

struct FirstPixels {
  // 32 pixels of a row.
  struct Word {
    u32 bits;
    u32 to_the_left;
  };

  explicit FirstPixels(Arena& arena)
      : words_per_row(divide_up(arena.image.width, warp_size)),
        height(arena.image.height),
        words(arena.take<Word>(std::size_t{1} * words_per_row * height * arena.images)),
        above(arena.take<u32>(std::size_t{1} * height * arena.images)) {}

  // `row` counts through all the images of a batch.
  [[nodiscard]] __device__ Word& word_at(int x, u32 row) const {
    return words[row * words_per_row + x / warp_size];
  }

  // Once the bits are set, this writes each image's count. The stages are "count roots" and "sum
  // rows".
  void count(u32* counts, const Context& context) const;

  // And after that, of a pixel whose bit is set.
  [[nodiscard]] __device__ u32 number_of(int x, u32 row) const {
    const Word word = word_at(x, row);
    return above[row] + word.to_the_left + __popc(word.bits << (warp_size - 1 - x % warp_size));
  }

  // All of it for one image, where each pixel has the raster index of its object's first, and the
  // background has the anchor. The stages are "mark roots", those two, and "write".
  void number(const u32* firsts, Plane<u32> labels, u32* objects, const Context& context) const;

  int words_per_row;
  int height;
  Word* words;
  u32* above;
};

}  // namespace kernelscope::detail::components

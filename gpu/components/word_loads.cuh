// Loading an image as words of 32 pixels in raster order, a few to a thread.
#pragma once

#include "gpu/levels/bytes_above.cuh"

namespace kernelscope::detail::components {

constexpr int bit_word_pixels = 32;
constexpr int words_per_thread = 3;

// The block takes the words from `first` on, and calls visit(word, x, y, bits) for those in the
// image, with a bit for each pixel that is above the level. All its loads are in flight at once.
template <class Visit>
__device__ void load_words(Plane<const u8> gray, u32 first, int level, bool invert, Visit visit) {
  const u32 columns = divide_up(gray.width, bit_word_pixels);
  const auto each_word = [&](auto take) {
#pragma unroll
    for (int i = 0; i < words_per_thread; ++i) {
      const u32 word = first + i * block_threads() + thread_rank();
      const int y = word / columns;
      if (y < gray.height) take(i, word, static_cast<int>(word - y * columns) * bit_word_pixels, y);
    }
  };
  Vectors<2> loaded[words_per_thread];
  each_word([&](int i, u32 /*word*/, int x, int y) {
    loaded[i] = load_vectors<2>(&gray(x, y), gray.width - x);
  });
  each_word([&](int i, u32 word, int x, int y) {
    visit(word, x, y, levels::bits_above(loaded[i], gray.width - x, level, invert));
  });
}

}  // namespace kernelscope::detail::components

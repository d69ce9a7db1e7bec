// Four pixels a thread, loaded and stored as one word, for the simpler stencils.
//
// A word that crosses the image's side goes by bytes, and so does an image whose rows do not all
// start on a word.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

constexpr int word_pixels = 4;

__host__ __device__ constexpr int words_for(int pixels) { return divide_up(pixels, word_pixels); }

__device__ inline int pixel_of(u32 word, int i) {
  constexpr u32 zeros_above = 0x4440;  // a digit picks each byte, and 4 is of the second operand
  return static_cast<int>(__byte_perm(word, 0, zeros_above + i));
}

// The word of pixel(0) to pixel(3).
template <class Pixel>
__device__ u32 word_from(Pixel pixel) {
  u32 word = 0;
#pragma unroll
  for (int i = 0; i < word_pixels; ++i) word |= u32{pixel(i)} << (8 * i);
  return word;
}

// Whether every row has `count` aligned words from x on. Here and below, x is a multiple of four.
__device__ inline bool has_words(Plane<const u8> image, int x, int count) {
  const bool aligned =
      (reinterpret_cast<std::uintptr_t>(image.data) | image.pitch) % sizeof(u32) == 0;
  return aligned && x >= 0 && x + count * word_pixels <= image.width;
}

template <class Pixel>
bool has_whole_words(Plane<Pixel> image) {
  const auto start = reinterpret_cast<std::uintptr_t>(image.data);
  return (start | image.pitch | static_cast<std::size_t>(image.width)) % sizeof(u32) == 0;
}

// Row y is inside the image, but x need not be.
template <Border border>
__device__ u32 load_word(Plane<const u8> image, int x, int y) {
  if (has_words(image, x, 1)) return reinterpret_cast<const u32&>(image(x, y));
  return word_from([&](int i) { return image(border(x + i, image.width), y); });
}

// Leaves out the pixels past the row's end.
__device__ inline void store_word(Plane<u8> image, int x, int y, u32 word) {
  if (has_words(image, x, 1)) {
    reinterpret_cast<u32&>(image(x, y)) = word;
    return;
  }
#pragma unroll
  for (int i = 0; i < word_pixels; ++i) {
    if (x + i < image.width) image(x + i, y) = static_cast<u8>(pixel_of(word, i));
  }
}

template <int count>
struct Words {
  u32 at[count];
};

// Out of line, or its borders would take the registers of the callers' fast paths.
template <int count, Border border>
__device__ __noinline__ Words<count> load_ragged_words(Plane<const u8> image, int x, int y) {
  __builtin_assume(__isGlobal(image.data));
  Words<count> words;
#pragma unroll
  for (int i = 0; i < count; ++i) words.at[i] = load_word<border>(image, x + i * word_pixels, y);
  return words;
}

// A thread's four pixels of one row, with the words that hold `radius` more on each side:
//
//   words    [     0     ] [     1     ] [     2     ]
//   pixels    -4 -3 -2 -1    0  1  2  3    4  5  6  7
//
// A border of up to three pixels only copies those of a row's first or last word. That word is then
// loaded again in place of its missing neighbour, so that the warps at the sides are no slower.
template <int radius, Border border>
class WordRow {
 public:
  // Row y may lie outside the image.
  __device__ WordRow(Plane<const u8> image, int x, int y) {
    const bool folds = halo == 1 && radius < word_pixels;
    const bool first = folds && x == 0;
    const bool last = folds && x + word_pixels == image.width;
    const int before = first ? 0 : halo;
    const int after = last ? 0 : halo;
    const bool whole = has_words(image, x - before * word_pixels, before + 1 + after);
    const int inside = border(y, image.height);
    if (whole) {
      const auto* const own = reinterpret_cast<const u32*>(&image(x, inside));
#pragma unroll
      for (int i = -halo; i <= halo; ++i) {
        words_.at[halo + i] = own[(first && i < 0) || (last && i > 0) ? 0 : i];
      }
    } else {
      words_ = load_ragged_words<2 * halo + 1, border>(image, x - halo * word_pixels, inside);
    }
    folded_left_ = whole && first;
    folded_right_ = whole && last;
  }

  __device__ int operator[](int pixel) const {
    const int i = halo * word_pixels + pixel;
    const bool folded = (pixel < 0 && folded_left_) || (pixel >= word_pixels && folded_right_);
    return pixel_of(words_.at[i / word_pixels],
                    folded ? border(pixel, word_pixels) : i % word_pixels);
  }

 private:
  static constexpr int halo = words_for(radius);

  Words<2 * halo + 1> words_;
  bool folded_left_;
  bool folded_right_;
};

// Calls take(y, row) for `rows` rows from `top`, and for `radius` more above and below. The row
// that a call completes is y - radius.
template <int radius, Border border, class Visitor>
__device__ void walk_down(Plane<const u8> image, int x, int top, int rows, Visitor take) {
  const int last = min(top + rows, image.height) - 1 + radius;
  WordRow<radius, border> next(image, x, top - radius);
  for (int y = top - radius; y <= last; ++y) {
    const WordRow<radius, border> row = next;
    // Asked for a turn early, so that it arrives during the arithmetic.
    if (y < last) next = {image, x, y + 1};
    take(y, row);
  }
}

}  // namespace kernelscope::detail

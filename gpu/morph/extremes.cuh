// A thread's pixels of a row, and taking their least or greatest with their neighbours.
#pragma once

#include "gpu/device/halves.cuh"
#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::morph {

// A word of this lane's row, or with an index past either end, of the lane on that side.
template <int words>
__device__ u32 word_at(const u32 (&row)[words], int index) {
  const u32 own = row[index & (words - 1)];
  if (index < 0) return __shfl_up_sync(all_lanes, own, 1);
  return index < words ? own : __shfl_down_sync(all_lanes, own, 1);
}

// Makes the two pixels of a word take no part in a dilation or an erosion, unless they are inside.
template <bool dilates, u32 most>
__device__ void keep_inside(u32& pair, u32 row_inside, bool has_first, bool has_second) {
  const u32 inside = row_inside & ((has_first ? 0xffffU : 0) | (has_second ? 0xffff0000U : 0));
  pair = dilates ? pair & inside : pair | (~inside & most * 0x10001);
}

template <class Pixel>
struct Extremes;

// Two pixels to a word, for instructions that compare 16 bits at a time. The high byte decides a
// comparison, so the low one may hold anything, and the odd pixels are used where they lie:
//
//   a word of the image    3 2 1 0
//   odd                    3 . 1 .
//   even                   2 . 0 .
//
// A GPU that has no such instruction needs small numbers, so there a pixel is the low byte.
//
// Widening takes pixels from the lanes on either side. What the warp's end lanes lack creeps in as
// far, which must be less than the strip's halo.
template <>
struct Extremes<u8> {
  static constexpr u32 most = compares_integer_pairs ? 0xffff : 0xff;
  static constexpr int words = vector_bytes / 4;

  Extremes() = default;

  __device__ Extremes(Vector row) {
    for (int i = 0; i < words; ++i) {
      odd[i] =
          compares_integer_pairs ? row.words[i] : __byte_perm(row.words[i], 0, widen_odd_bytes);
      even[i] = compares_integer_pairs ? row.words[i] << 8 : row.words[i] & 0x00ff00ff;
    }
  }

  template <bool dilates>
  __device__ void take_in(const Extremes& one, const Extremes& other) {
    for (int i = 0; i < words; ++i) {
      odd[i] = extreme_pair<dilates, most>(odd[i], one.odd[i], other.odd[i]);
      even[i] = extreme_pair<dilates, most>(even[i], one.even[i], other.even[i]);
    }
  }

  // Takes in the pixels `step` away on each side. That leaves no gap once each pixel stands for a
  // stretch of `step` or more.
  template <bool dilates, int step>
  __device__ void widen() {
    const Extremes old = *this;
#pragma unroll
    for (int i = 0; i < words; ++i) {
      even[i] = extreme_pair<dilates, most>(old.from<-step>(i), old.even[i], old.from<step>(i));
      odd[i] =
          extreme_pair<dilates, most>(old.from<1 - step>(i), old.odd[i], old.from<1 + step>(i));
    }
  }

  // `x` is the column of the first pixel.
  template <bool dilates>
  __device__ void drop_outside(Plane<const u8> image, int x, int y) {
    const u32 row_inside = image.contains(0, y) ? ~0U : 0;
    for (int i = 0; i < words; ++i, x += 4) {
      keep_inside<dilates, most>(even[i], row_inside, image.contains(x, 0),
                                 image.contains(x + 2, 0));
      keep_inside<dilates, most>(odd[i], row_inside, image.contains(x + 1, 0),
                                 image.contains(x + 3, 0));
    }
  }

  [[nodiscard]] __device__ uint4 pixels() const {
    constexpr u32 pixels_in_turn = compares_integer_pairs ? 0x7351 : 0x6240;
    Vector row;
    for (int i = 0; i < words; ++i) row.words[i] = __byte_perm(even[i], odd[i], pixels_in_turn);
    return row.get();
  }

  u32 even[words];
  u32 odd[words];

 private:
  // Pixels 4 i + offset and the one two after it.
  template <int offset>
  [[nodiscard]] __device__ u32 from(int i) const {
    const auto word = [this](int index) { return word_at((offset & 1) != 0 ? odd : even, index); };
    const int index = i + (offset >> 2);
    return (offset & 2) != 0 ? __funnelshift_r(word(index), word(index + 1), 16) : word(index);
  }
};

// The same for 8 pixels of 16 bits, which lie as the instructions want them.
template <>
struct Extremes<u16> {
  static constexpr u32 most = 0xffff;
  static constexpr int words = vector_bytes / 4;

  Extremes() = default;
  __device__ Extremes(Vector row) : row(row) {}

  template <bool dilates>
  __device__ void take_in(const Extremes& one, const Extremes& other) {
    for (int i = 0; i < words; ++i) {
      row.words[i] =
          extreme_pair<dilates, most>(row.words[i], one.row.words[i], other.row.words[i]);
    }
  }

  template <bool dilates, int step>
  __device__ void widen() {
    const Extremes old = *this;
#pragma unroll
    for (int i = 0; i < words; ++i) {
      row.words[i] =
          extreme_pair<dilates, most>(old.from<-step>(i), old.row.words[i], old.from<step>(i));
    }
  }

  template <bool dilates>
  __device__ void drop_outside(Plane<const u16> image, int x, int y) {
    const u32 row_inside = image.contains(0, y) ? ~0U : 0;
    for (int i = 0; i < words; ++i, x += 2) {
      keep_inside<dilates, most>(row.words[i], row_inside, image.contains(x, 0),
                                 image.contains(x + 1, 0));
    }
  }

  [[nodiscard]] __device__ uint4 pixels() const { return row.get(); }

  Vector row;

 private:
  // Pixels 2 i + offset and the one after it.
  template <int offset>
  [[nodiscard]] __device__ u32 from(int i) const {
    const int index = i + (offset >> 1);
    const u32 first = word_at(row.words, index);
    return (offset & 1) != 0 ? __funnelshift_r(first, word_at(row.words, index + 1), 16) : first;
  }
};

}  // namespace kernelscope::detail::morph

// A thread's 16 pixels of a row, and taking their least or greatest with their neighbours.
#pragma once

#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::morph {

template <bool dilates>
__device__ u32 extreme(u32 a, u32 b, u32 c) {
  return dilates ? __vimax3_u16x2(a, b, c) : __vimin3_u16x2(a, b, c);
}

// Two pixels to a word, for instructions that compare 16 bits at a time. The high byte decides a
// comparison, so the low one may hold anything, and the odd pixels are used where they lie:
//
//   a word of the image    3 2 1 0
//   odd                    3 . 1 .
//   even                   2 . 0 .
//
// Widening takes pixels from the lanes on either side. What the warp's end lanes lack creeps in as
// far, which must be less than a lane.
struct Extremes {
  static constexpr int words = vector_bytes / 4;

  Extremes() = default;

  __device__ Extremes(Vector row) {
    for (int i = 0; i < words; ++i) {
      odd[i] = row.words[i];
      even[i] = row.words[i] << 8;
    }
  }

  template <bool dilates>
  __device__ void take_in(const Extremes& one, const Extremes& other) {
    for (int i = 0; i < words; ++i) {
      odd[i] = extreme<dilates>(odd[i], one.odd[i], other.odd[i]);
      even[i] = extreme<dilates>(even[i], one.even[i], other.even[i]);
    }
  }

  // Takes in the pixels `step` away on each side. That leaves no gap once each pixel stands for a
  // stretch of `step` or more.
  template <bool dilates, int step>
  __device__ void widen() {
    const Extremes old = *this;
#pragma unroll
    for (int i = 0; i < words; ++i) {
      even[i] = extreme<dilates>(old.from<-step>(i), old.even[i], old.from<step>(i));
      odd[i] = extreme<dilates>(old.from<1 - step>(i), old.odd[i], old.from<1 + step>(i));
    }
  }

  [[nodiscard]] __device__ uint4 pixels() const {
    constexpr u32 high_bytes_in_turn = 0x7351;
    Vector row;
    for (int i = 0; i < words; ++i) row.words[i] = __byte_perm(even[i], odd[i], high_bytes_in_turn);
    return row.get();
  }

  u32 even[words];
  u32 odd[words];

 private:
  // Pixels 4 i + offset and the one two after it.
  template <int offset>
  [[nodiscard]] __device__ u32 from(int i) const {
    const auto word = [this](int index) {
      const u32 own = (offset & 1) != 0 ? odd[index & (words - 1)] : even[index & (words - 1)];
      if (index < 0) return __shfl_up_sync(all_lanes, own, 1);
      return index < words ? own : __shfl_down_sync(all_lanes, own, 1);
    };
    const int index = i + (offset >> 2);
    return (offset & 2) != 0 ? __funnelshift_r(word(index), word(index + 1), 16) : word(index);
  }
};

}  // namespace kernelscope::detail::morph

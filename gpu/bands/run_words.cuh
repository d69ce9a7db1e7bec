// 32 pixels of a row as bits, and the numbers of the runs that they belong to.
#pragma once

#include "gpu/device/bit_tiles.cuh"

namespace kernelscope::detail::bands {

constexpr int word_pixels = 32;
constexpr int max_threads = 1024;
constexpr int words_per_thread = 3;

struct MaskBits {
  static constexpr int most_runs = max_runs;
  static constexpr int most_words = words_per_thread * max_threads;  // in a band
  static constexpr u32 changes = 0;  // only a gap ends a run of a mask

  u32 bits;
};

// Two runs of ids may touch with no gap between them:
//
//   ids       5 5 5 7 0 7
//   bits      # # # # . #
//   changes   # . . # # #
//   starts    # . . # . #
struct IdBits {
  static constexpr int most_runs = word_pixels;
  static constexpr int most_words = (1 << 16) / most_runs;  // so that 16 bits number a band's runs

  u32 bits;
  u32 changes;  // the pixels whose id differs from the one to their left
  u32 objects;  // the same as `bits`, unless the background has runs too
};

template <class Bits>
struct alignas(sizeof(Bits) + sizeof(u32)) RunWord : Bits {
  // Whether the pixel to the left of the word is in a run.
  [[nodiscard]] __device__ u32 carry() const { return before_and_carry & 1; }
  [[nodiscard]] __device__ u32 set_on_left() const { return this->bits << 1 | carry(); }
  [[nodiscard]] __device__ u32 starts() const {
    return this->bits & (this->changes | ~set_on_left());
  }

  // The last run to start at or before x, counted from the band's first.
  [[nodiscard]] __device__ u32 run_at(int x) const {
    return (before_and_carry >> 1) + last_started(starts(), x);
  }

  // Clears the first run of `rest`, which are some of this word's bits, and returns its pixels.
  __device__ u32 take_run(u32& rest) const {
    u32 pixels = rest & ~(rest + (rest & -rest));
    const u32 later_changes = this->changes & pixels & (pixels - 1);
    pixels &= (later_changes & -later_changes) - 1;
    rest ^= pixels;
    return pixels;
  }

  // The pixels of the runs that pass the test, within `wanted`, which has no gaps.
  template <class Test>
  [[nodiscard]] __device__ u32 pixels_where(Test test, u32 wanted = ~0U) const {
    u32 rest = this->bits & wanted;
    u32 passed = 0;
    for (u32 run = rest != 0 ? run_at(lowest_bit(rest)) : 0; rest != 0; ++run) {
      const u32 pixels = take_run(rest);
      if (test(run)) passed |= pixels;
    }
    return passed;
  }

  u32 before_and_carry;  // the number of runs that start before the word, and below it the carry
};

using MaskWord = RunWord<MaskBits>;
using IdWord = RunWord<IdBits>;

}  // namespace kernelscope::detail::bands

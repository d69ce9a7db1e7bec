// What every version of blur is given.
#pragma once

#include "gpu/runtime/rung.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::detail::blur {

constexpr int max_radius = 15;

// Symmetric integer taps that sum to 256 for 8 bits, and to 65,536 for 16. A lone centre is that
// sum, so it does not fit a pixel.
struct Taps {
  int radius;
  int weights[2 * max_radius + 1];  // the first 2 radius + 1 count; the outermost is not zero
};

Taps taps_of(const Values& values, int bits = 8);

// Of both passes. That of one pass always fits 32 bits.
template <class Pixel>
using Sum = std::conditional_t<sizeof(Pixel) == 1, u32, u64>;

// The one rounding, after both passes.
template <class Pixel = u8>
KERNELSCOPE_HOST_DEVICE constexpr Pixel round_sum(Sum<Pixel> sum) {
  constexpr int fraction_bits = 16 * sizeof(Pixel);
  return static_cast<Pixel>((sum + (1U << (fraction_bits - 1))) >> fraction_bits);
}

template <class Pixel>
struct JobOf {
  static JobOf of(const Call& call);

  Plane<const Pixel> gray;
  Plane<Pixel> blurred;
  Taps taps;
};

using Job = JobOf<u8>;

}  // namespace kernelscope::detail::blur

// What every version of gray is given.
#pragma once

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::gray {

// Both formulas as (first c0 + green c1 + third c2 + rounding) >> 15, in the channels' stored
// order. The fast weights are scaled by 128 for that, which changes no result.
struct Weights {
  u32 first;
  u32 green;
  u32 third;
  u32 rounding;

  KERNELSCOPE_HOST_DEVICE u32 operator()(u32 c0, u32 c1, u32 c2) const {
    return (first * c0 + green * c1 + third * c2 + rounding) >> 15;
  }
};

template <class Pixel>
struct JobOf {
  static JobOf of(const Call& call);

  Plane<const Pixel> picture;  // its width counts pixels, not samples
  int channels;                // 1, 3 or 4
  Plane<Pixel> gray;
  Weights weights;

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Pixel gray_at(int x, int y) const {
    const Pixel* pixel = &picture(x * channels, y);
    return channels == 1 ? pixel[0] : static_cast<Pixel>(weights(pixel[0], pixel[1], pixel[2]));
  }
};

using Job = JobOf<u8>;

}  // namespace kernelscope::detail::gray

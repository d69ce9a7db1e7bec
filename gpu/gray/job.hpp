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

  KERNELSCOPE_HOST_DEVICE u8 operator()(u32 c0, u32 c1, u32 c2) const {
    return static_cast<u8>((first * c0 + green * c1 + third * c2 + rounding) >> 15);
  }
};

struct Job {
  Plane<const u8> picture;  // its width counts pixels, not bytes
  int channels;             // 1, 3 or 4
  Plane<u8> gray;
  Weights weights;

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 gray_at(int x, int y) const {
    const u8* pixel = &picture(x * channels, y);
    return channels == 1 ? pixel[0] : weights(pixel[0], pixel[1], pixel[2]);
  }
};

Job job_of(const Call& call);

}  // namespace kernelscope::detail::gray

// What every version of blur is given.
#pragma once

#include "gpu/runtime/rung.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::detail::blur {

constexpr int max_radius = 15;

// Symmetric integer taps that sum to 256. A lone centre is 256, so they do not fit bytes.
struct Taps {
  int radius;
  int weights[2 * max_radius + 1];  // the first 2 radius + 1 count; the outermost is not zero
};

Taps gaussian_taps(const BlurParams& params);
Taps taps_of(const Values& values);

// The one rounding, after both passes.
KERNELSCOPE_HOST_DEVICE constexpr u8 round_sum(u32 sum) {
  return static_cast<u8>((sum + 32768) >> 16);
}

struct Job {
  Plane<const u8> gray;
  Plane<u8> blurred;
  Taps taps;
};

}  // namespace kernelscope::detail::blur

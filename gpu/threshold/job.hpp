// What every version of threshold is given.
#pragma once

#include "gpu/runtime/rung.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::detail::threshold {

constexpr int max_radius = 127;

struct Job {
  Plane<const u8> gray;
  Plane<u8> mask;
  int level;
  bool otsu;
  bool invert;
  int radius;  // of the adaptive window, or 0 for one level
  int offset;
  int* used_level;  // the version writes one for each image

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 mask_of(bool above) const {
    return above != invert ? 255 : 0;
  }

  // value > round(sum / area) - offset, with no division.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_above_mean(int value, int window_sum) const {
    const int area = (2 * radius + 1) * (2 * radius + 1);
    return 2 * window_sum + area < 2 * area * (value + offset);
  }

  // Once `used_level` holds Otsu's.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 cut_at_level(int x, int y) const {
    return mask_of(gray(x, y) > (otsu ? *used_level : level));
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 cut_at_mean(int x, int y) const {
    const int value = gray(x, y);
    int sum = 0;
    for (int j = -radius; j <= radius; ++j) {
      for (int i = -radius; i <= radius; ++i) {
        sum += gray(repeat(x + i, gray.width), repeat(y + j, gray.height));
      }
    }
    return mask_of(is_above_mean(value, sum));
  }
};

}  // namespace kernelscope::detail::threshold

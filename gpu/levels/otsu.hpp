// Otsu's threshold: the split of the histogram with the most variance between its two classes.
#pragma once

#include <array>
#include <cfloat>

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail::levels {

// A product that is rounded before it is added to anything. Splits often tie but for rounding,
// so a fused multiply-add would choose another than OpenCV does.
KERNELSCOPE_HOST_DEVICE inline double rounded_product(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  const volatile double product = a * b;
  return product;
#endif
}

constexpr int gray_levels = 256;

// The pixels at or below a threshold. The order of the arithmetic decides ties, so it is OpenCV's.
struct DarkClass {
  double share;
  double mean;

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool splits_the_image() const {
    return share >= FLT_EPSILON && 1 - share >= FLT_EPSILON;
  }

  // Takes in the next level, which holds `level_share` of the pixels.
  KERNELSCOPE_HOST_DEVICE void add(int level, double level_share) {
    mean = rounded_product(mean, share);
    share += level_share;
    if (splits_the_image()) mean = (mean + rounded_product(level, level_share)) / share;
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double variance_between(double image_mean) const {
    if (!splits_the_image()) return 0;
    const double light_share = 1 - share;
    const double gap = mean - (image_mean - rounded_product(share, mean)) / light_share;
    return share * light_share * gap * gap;
  }
};

inline int otsu_threshold(const u32* histogram) {
  u64 pixels = 0;
  u64 sum = 0;
  for (u64 level = 0; level < gray_levels; ++level) {
    pixels += histogram[level];
    sum += level * histogram[level];
  }
  const double per_pixel = 1.0 / static_cast<double>(pixels);
  const double image_mean = rounded_product(static_cast<double>(sum), per_pixel);

  DarkClass dark{};
  double best_variance = 0;
  int best = 0;
  for (int level = 0; level < gray_levels; ++level) {
    dark.add(level, rounded_product(histogram[level], per_pixel));
    const double variance = dark.variance_between(image_mean);
    if (variance > best_variance) {
      best_variance = variance;
      best = level;
    }
  }
  return best;
}

inline int otsu_threshold(Plane<const u8> gray) {
  std::array<u32, gray_levels> histogram{};
  for (int y = 0; y < gray.height; ++y) {
    for (int x = 0; x < gray.width; ++x) ++histogram[gray(x, y)];
  }
  return otsu_threshold(histogram.data());
}

}  // namespace kernelscope::detail::levels

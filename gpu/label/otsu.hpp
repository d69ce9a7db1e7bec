// Otsu's threshold: the split of the histogram with the most variance between its two classes.
#pragma once

#include <cfloat>

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail::label {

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

// `histogram` has 256 bins. The order of the arithmetic decides ties, so it is OpenCV's.
KERNELSCOPE_HOST_DEVICE inline int otsu_threshold(const u32* histogram) {
  u64 pixels = 0;
  u64 sum = 0;
  for (u64 value = 0; value < 256; ++value) {
    pixels += histogram[value];
    sum += value * histogram[value];
  }
  const double per_pixel = 1.0 / static_cast<double>(pixels);
  const double mean = rounded_product(static_cast<double>(sum), per_pixel);

  double dark_share = 0;
  double dark_mean = 0;
  double best_variance = 0;
  int best = 0;
  for (int value = 0; value < 256; ++value) {
    const double share = rounded_product(histogram[value], per_pixel);
    dark_mean = rounded_product(dark_mean, dark_share);
    dark_share += share;
    const double light_share = 1 - dark_share;
    if (dark_share < FLT_EPSILON || light_share < FLT_EPSILON) continue;

    dark_mean = (dark_mean + rounded_product(value, share)) / dark_share;
    const double light_mean = (mean - rounded_product(dark_share, dark_mean)) / light_share;
    const double gap = dark_mean - light_mean;
    const double variance = dark_share * light_share * gap * gap;
    if (variance > best_variance) {
      best_variance = variance;
      best = value;
    }
  }
  return best;
}

}  // namespace kernelscope::detail::label

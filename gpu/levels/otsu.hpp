// Otsu's threshold: the split of the histogram with the most variance between its two classes.
#pragma once

#include <cfloat>
#include <span>
#include <vector>

#include "gpu/runtime/exact.hpp"

namespace kernelscope::detail::levels {

template <class Pixel>
constexpr int levels_of = 1 << (8 * sizeof(Pixel));
constexpr int gray_levels = levels_of<u8>;

// The pixels at or below a threshold. The order of the arithmetic decides ties, so it is OpenCV's,
// with no multiply fused into an add.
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

inline int otsu_threshold(std::span<const u32> histogram) {
  // No level past the last value splits the image.
  while (histogram.back() == 0) histogram = histogram.first(histogram.size() - 1);
  u64 pixels = 0;
  u64 sum = 0;
  for (u64 level = 0; level < histogram.size(); ++level) {
    pixels += histogram[level];
    sum += level * histogram[level];
  }
  const double per_pixel = 1.0 / static_cast<double>(pixels);
  const double image_mean = rounded_product(static_cast<double>(sum), per_pixel);

  DarkClass dark{};
  double best_variance = 0;
  int best = 0;
  for (int level = 0; level < std::ssize(histogram); ++level) {
    dark.add(level, rounded_product(histogram[level], per_pixel));
    const double variance = dark.variance_between(image_mean);
    if (variance > best_variance) {
      best_variance = variance;
      best = level;
    }
  }
  return best;
}

}  // namespace kernelscope::detail::levels

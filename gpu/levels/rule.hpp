// How an image's level is found from its histogram.
#pragma once

#include <algorithm>

#include "gpu/levels/li.hpp"

namespace kernelscope::detail::levels {

struct Rule {
  bool li = false;  // or else Otsu's
  int least = 0;
  const int* leasts = nullptr;  // for each image, in that one's place

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int raised(int level, int image = 0) const {
    return std::max(level, leasts != nullptr ? leasts[image] : least);
  }

  [[nodiscard]] int level_of(std::span<const u32> histogram) const {
    return raised(li ? li_threshold(histogram) : otsu_threshold(histogram));
  }

  template <class Pixel>
  [[nodiscard]] int level_of(Plane<const Pixel> gray) const {
    std::vector<u32> histogram(levels_of<Pixel>);
    for (int y = 0; y < gray.height; ++y) {
      for (int x = 0; x < gray.width; ++x) ++histogram[gray(x, y)];
    }
    return level_of(histogram);
  }
};

}  // namespace kernelscope::detail::levels

// The place in an image whose warps a trace follows.
#pragma once

#include "kernelscope/image.hpp"

namespace kernelscope::trace {

struct Pixel {
  int x = 0;
  int y = 0;

  [[nodiscard]] bool lies_in(Size image) const { return x < image.width && y < image.height; }
  friend bool operator==(const Pixel&, const Pixel&) = default;
};

}  // namespace kernelscope::trace

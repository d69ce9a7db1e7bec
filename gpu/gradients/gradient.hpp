// The 3x3 Sobel gradient, which Canny shares.
#pragma once

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail::gradients {

struct Gradient {
  int dx;
  int dy;
};

// `at(i, j)` is the pixel i to the right of the centre and j below it.
template <class Neighbour>
KERNELSCOPE_HOST_DEVICE Gradient gradient(Neighbour at) {
  return {at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1),
          at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1)};
}

template <Border border>
KERNELSCOPE_HOST_DEVICE Gradient gradient_at(Plane<const u8> gray, int x, int y) {
  const int left = border(x - 1, gray.width);
  const int right = border(x + 1, gray.width);
  const u8* const above = gray.row(border(y - 1, gray.height));
  const u8* const below = gray.row(border(y + 1, gray.height));
  const auto pick = [](int step, auto before, auto here, auto after) {
    if (step == 0) return here;
    return step < 0 ? before : after;
  };
  return gradient(
      [&](int i, int j) { return pick(j, above, gray.row(y), below)[pick(i, left, x, right)]; });
}

KERNELSCOPE_HOST_DEVICE inline Gradient reflected_gradient(Plane<const u8> gray, int x, int y) {
  return gradient_at<reflect>(gray, x, y);
}

KERNELSCOPE_HOST_DEVICE inline Gradient repeated_gradient(Plane<const u8> gray, int x, int y) {
  return gradient_at<repeat>(gray, x, y);
}

}  // namespace kernelscope::detail::gradients

// The 3x3 Sobel gradient, which Canny shares.
#pragma once

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail::sobel {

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

KERNELSCOPE_HOST_DEVICE inline Gradient reflected_gradient(Plane<const u8> gray, int x, int y) {
  return gradient(
      [&](int i, int j) { return gray(reflect(x + i, gray.width), reflect(y + j, gray.height)); });
}

KERNELSCOPE_HOST_DEVICE inline Gradient repeated_gradient(Plane<const u8> gray, int x, int y) {
  return gradient(
      [&](int i, int j) { return gray(repeat(x + i, gray.width), repeat(y + j, gray.height)); });
}

}  // namespace kernelscope::detail::sobel

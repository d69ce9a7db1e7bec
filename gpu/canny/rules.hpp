// Canny's rules for one pixel.
#pragma once

#include "gpu/canny/job.hpp"
#include "gpu/gradients/gradient.hpp"

namespace kernelscope::detail::canny {

using gradients::Gradient;
using gradients::repeated_gradient;

KERNELSCOPE_HOST_DEVICE constexpr int absolute(int value) { return value < 0 ? -value : value; }

KERNELSCOPE_HOST_DEVICE constexpr int magnitude(Gradient g, bool l2) {
  return l2 ? g.dx * g.dx + g.dy * g.dy : absolute(g.dx) + absolute(g.dy);
}

// The line that the gradient lies along. `falling` runs from up-left to down-right.
enum class Direction : u8 { horizontal, vertical, falling, rising };

KERNELSCOPE_HOST_DEVICE constexpr Direction direction(Gradient g) {
  // The tangents of 22.5 and 67.5 degrees, times 32768.
  if (32768 * absolute(g.dy) < 13573 * absolute(g.dx)) return Direction::horizontal;
  if (32768 * absolute(g.dy) > 79109 * absolute(g.dx)) return Direction::vertical;
  return (g.dx ^ g.dy) >= 0 ? Direction::falling : Direction::rising;
}

// `at(i, j)` is the magnitude i to the right and j below, or 0 outside the image.
template <class Neighbour>
KERNELSCOPE_HOST_DEVICE bool is_maximum(int m, Direction along, Neighbour at) {
  switch (along) {
    case Direction::horizontal:
      return m > at(-1, 0) && m >= at(1, 0);
    case Direction::vertical:
      return m > at(0, -1) && m >= at(0, 1);
    case Direction::falling:
      return m > at(-1, -1) && m > at(1, 1);
    default:
      return m > at(1, -1) && m > at(-1, 1);
  }
}

// What a pixel is before hysteresis.
constexpr u8 no_edge = 0;
constexpr u8 weak = 1;
constexpr u8 strong = 2;

// Without a branch: the two comparisons add up to the state.
KERNELSCOPE_HOST_DEVICE constexpr u8 state_of(int m, bool maximum, Thresholds thresholds) {
  return static_cast<u8>(int{maximum} * (int{m > thresholds.low} + int{m > thresholds.high}));
}

// `at(i, j)` is the state i to the right and j below.
template <class Neighbour>
KERNELSCOPE_HOST_DEVICE bool touches_strong(Neighbour at) {
  const int around =
      at(-1, -1) | at(0, -1) | at(1, -1) | at(-1, 0) | at(1, 0) | at(-1, 1) | at(0, 1) | at(1, 1);
  return (around & strong) != 0;
}

}  // namespace kernelscope::detail::canny

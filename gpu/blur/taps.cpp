#include <array>
#include <cmath>

#include "gpu/blur/job.hpp"

namespace kernelscope::detail::blur {
namespace {

// One side of the taps, from the outermost inwards, without the centre.
using Side = std::array<int, max_radius>;

constexpr std::array<Side, 5> fixed_sides{{{}, {64}, {16, 64}, {8, 28, 56}, {4, 13, 30, 51}}};

Side sampled_side(int radius, double sigma, int whole) {
  std::array<double, max_radius> samples{};
  double total = 0;
  for (int i = 0; i < radius; ++i) {
    const double distance = (radius - i) / sigma;
    samples[i] = std::exp(-0.5 * distance * distance);
    total += samples[i];
  }
  total = 2 * total + 1;

  Side side{};
  double carried = 0;
  for (int i = 0; i < radius; ++i) {
    const double wanted = whole * samples[i] / total + carried;
    side[i] = static_cast<int>(std::lrint(wanted));
    carried = wanted - side[i];
  }
  return side;
}

}  // namespace

Taps taps_of(const Values& values, int bits) {
  const int whole = 1 << bits;
  const double size = values["size"];
  const double sigma = values["sigma"];
  const int radius = static_cast<int>(size) / 2;
  Side side{};
  if (sigma == 0 && size <= 9) {
    side = fixed_sides[radius];
    for (int& tap : side) tap <<= bits - 8;
  } else {
    side = sampled_side(radius, sigma > 0 ? sigma : 0.15 * size + 0.35, whole);
  }

  // Outer taps of zero would only cost time.
  int skipped = 0;
  while (skipped < radius && side[skipped] == 0) ++skipped;

  Taps taps{.radius = radius - skipped, .weights = {}};
  int centre = whole;
  for (int i = 0; i < taps.radius; ++i) {
    taps.weights[i] = taps.weights[2 * taps.radius - i] = side[skipped + i];
    centre -= 2 * side[skipped + i];
  }
  taps.weights[taps.radius] = centre;
  return taps;
}

}  // namespace kernelscope::detail::blur

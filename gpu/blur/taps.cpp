#include <array>
#include <cmath>

#include "gpu/blur/job.hpp"

namespace kernelscope::detail::blur {
namespace {

// One side of the taps, from the outermost inwards, without the centre.
using Side = std::array<int, max_radius>;

constexpr std::array<Side, 5> fixed_sides{{{}, {64}, {16, 64}, {8, 28, 56}, {4, 13, 30, 51}}};

Side sampled_side(int radius, double sigma) {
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
    const double wanted = 256 * samples[i] / total + carried;
    side[i] = static_cast<int>(std::lrint(wanted));
    carried = wanted - side[i];
  }
  return side;
}

}  // namespace

Taps gaussian_taps(const BlurParams& params) {
  const int radius = params.size / 2;
  const Side side =
      params.sigma == 0 && params.size <= 9
          ? fixed_sides[radius]
          : sampled_side(radius, params.sigma > 0 ? params.sigma : 0.15 * params.size + 0.35);

  // Outer taps of zero would only cost time.
  int skipped = 0;
  while (skipped < radius && side[skipped] == 0) ++skipped;

  Taps taps{.radius = radius - skipped, .weights = {}};
  int centre = 256;
  for (int i = 0; i < taps.radius; ++i) {
    taps.weights[i] = taps.weights[2 * taps.radius - i] = side[skipped + i];
    centre -= 2 * side[skipped + i];
  }
  taps.weights[taps.radius] = centre;
  return taps;
}

}  // namespace kernelscope::detail::blur

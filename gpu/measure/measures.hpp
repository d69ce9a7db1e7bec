// From exact sums to measures, for every version alike and in either memory.
//
// It uses only operations that IEEE 754 rounds one way, and says where a multiply and an add are
// fused. So a GPU and a CPU give the same bits.
#pragma once

#include <cmath>
#include <numbers>

#include "gpu/runtime/exact.hpp"
#include "kernelscope/measure.hpp"

namespace kernelscope::detail::measure {

KERNELSCOPE_HOST_DEVICE inline void set_intensity(Measures& object, const Intensity& intensity) {
  object.min = intensity.min;
  object.max = intensity.max;
  object.mean = intensity.mean;
  object.sum = intensity.sum;
  object.std = intensity.std;
}

// The arctangent from 0 to 1, in degrees. Halving the angle three times leaves a short series.
KERNELSCOPE_HOST_DEVICE inline double degrees_of_slope(double slope) {
  constexpr int halvings = 3;
  constexpr int terms = 9;
  if (slope == 1) return 45;
  for (int i = 0; i < halvings; ++i) slope /= 1 + std::sqrt(std::fma(slope, slope, 1.0));
  double series = 0;
  for (int i = terms - 1; i >= 0; --i) series = std::fma(-slope * slope, series, 1.0 / (2 * i + 1));
  return std::fma(slope * series, (1 << halvings) * 180 / std::numbers::pi, 0.0);
}

// Of the direction (x, y): above -180, and up to 180.
KERNELSCOPE_HOST_DEVICE inline double degrees_of(double x, double y) {
  if (y == 0) return x < 0 ? 180 : 0;
  const double run = std::fabs(x);
  const double rise = std::fabs(y);
  const double acute =
      rise <= run ? degrees_of_slope(rise / run) : 90 - degrees_of_slope(run / rise);
  const double size = x < 0 ? 180 - acute : acute;
  return y < 0 && size < 180 ? -size : size;
}

KERNELSCOPE_HOST_DEVICE inline Measures derive_measures(const Box& box, const Sums& sums) {
  constexpr double pi = std::numbers::pi;
  const double area = box.area;

  // The covariance times the area squared, with nothing rounded, so that equal axes stay equal.
  const Wide xx = Wide{sums.xx} * box.area - Wide{sums.x} * sums.x;
  const Wide yy = Wide{sums.yy} * box.area - Wide{sums.y} * sums.y;
  const Wide xy = Wide{sums.xy} * box.area - Wide{sums.x} * sums.y;
  const double stretch = to_double(xx - yy);
  const double shear = to_double(2 * xy);
  const double major =
      (to_double(xx + yy) + std::sqrt(std::fma(stretch, stretch, shear * shear))) / 2;
  // The eigenvalues' product gives the lesser, which a difference would lose for a thin object.
  const double square = to_double(xy) * to_double(xy);
  const double product = std::fma(to_double(xx), to_double(yy), -square) -
                         std::fma(to_double(xy), to_double(xy), -square);
  const bool is_round = stretch == 0 && shear == 0;
  const double minor = is_round ? major : std::fmin(std::fmax(product, 0.0) / major, major);
  const double perimeter =
      pi / 8 *
      (static_cast<double>(sums.sides) + static_cast<double>(sums.corners) / std::numbers::sqrt2);

  return {.box = box,
          .centroid_x = static_cast<double>(sums.x) / area,
          .centroid_y = static_cast<double>(sums.y) / area,
          .diameter = std::sqrt(4 * area / pi),
          .perimeter = perimeter,
          .major_axis = 4 * std::sqrt(major) / area,
          .minor_axis = 4 * std::sqrt(minor) / area,
          .angle = degrees_of(stretch, shear) / 2,
          .min = static_cast<double>(sums.min),
          .max = static_cast<double>(sums.max),
          .mean = static_cast<double>(sums.intensity) / area,
          .sum = static_cast<double>(sums.intensity),
          .std = deviation(box.area, sums.intensity, sums.squares),
          .circularity = 4 * pi * area / (perimeter * perimeter)};
}

}  // namespace kernelscope::detail::measure

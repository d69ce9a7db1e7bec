// From exact sums to measures, for every version alike.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernelscope/measure.hpp"

namespace kernelscope {

Measures measures_of(const Box& box, const Sums& sums) {
  using std::numbers::pi;
  __extension__ using Wide = __int128;
  const double area = box.area;

  // The covariance times the area squared, with nothing rounded, so that equal axes stay equal.
  const auto product = [](std::uint64_t a, std::uint64_t b) { return Wide{a} * b; };
  const Wide xx = product(sums.xx, box.area) - product(sums.x, sums.x);
  const Wide yy = product(sums.yy, box.area) - product(sums.y, sums.y);
  const Wide xy = product(sums.xy, box.area) - product(sums.x, sums.y);
  const auto stretch = static_cast<long double>(xx - yy);
  const auto shear = static_cast<long double>(2 * xy);
  const auto both = static_cast<long double>(xx + yy);
  const long double difference = std::hypot(stretch, shear);
  const auto axis = [&](long double twice_eigenvalue) {
    return static_cast<double>(4 * std::sqrt(std::max(twice_eigenvalue, 0.0L) / 2) / area);
  };

  return {.box = box,
          .centroid_x = static_cast<double>(sums.x) / area,
          .centroid_y = static_cast<double>(sums.y) / area,
          .diameter = std::sqrt(4 * area / pi),
          .perimeter = pi / 8 *
                       (static_cast<double>(sums.sides) +
                        static_cast<double>(sums.corners) / std::numbers::sqrt2),
          .major_axis = axis(both + difference),
          .minor_axis = axis(both - difference),
          .angle = static_cast<double>(std::atan2(shear, stretch) * 90 /
                                       std::numbers::pi_v<long double>),
          .min = sums.min,
          .max = sums.max,
          .mean = static_cast<double>(sums.intensity) / area};
}

}  // namespace kernelscope

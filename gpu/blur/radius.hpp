// Turning a radius known at run time into one known at compile time, so that loops unroll.
#pragma once

#include <type_traits>

#include "gpu/blur/job.hpp"

namespace kernelscope::detail::blur {

// The same blur, with zeros outside it up to `radius`.
inline Taps padded(const Taps& taps, int radius) {
  Taps wider{.radius = radius, .weights = {}};
  for (int i = 0; i <= 2 * taps.radius; ++i) {
    wider.weights[radius - taps.radius + i] = taps.weights[i];
  }
  return wider;
}

template <int smallest, int... larger, class Pixel, class Visitor>
void with_radius_among(JobOf<Pixel> job, Visitor visit) {
  if (job.taps.radius <= smallest) {
    job.taps = padded(job.taps, smallest);
    visit(std::integral_constant<int, smallest>{}, job);
  } else if constexpr (sizeof...(larger) > 0) {
    with_radius_among<larger...>(job, visit);
  }
}

// Calls visit(radius, job). Large radii share a few kernels, with their taps padded to fit.
template <class Pixel, class Visitor>
void with_fixed_radius(const JobOf<Pixel>& job, Visitor visit) {
  with_radius_among<0, 1, 2, 3, 4, 7, 11, max_radius>(job, visit);
}

}  // namespace kernelscope::detail::blur

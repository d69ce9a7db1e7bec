// What every version of Canny is given.
#pragma once

#include "gpu/runtime/rung.hpp"
#include "kernelscope/description.hpp"

namespace kernelscope::detail::canny {

// In the magnitude's own units, so squared for L2, with low <= high.
struct Thresholds {
  int low;
  int high;
  bool l2;
};

Thresholds thresholds_of(const Values& values);

// No L1 magnitude comes near it, so it changes nothing there but keeps a cast defined.
constexpr double max_threshold = 32767;

struct Job {
  static Job of(const Call& call);

  Plane<const u8> gray;
  Plane<u8> edges;
  Thresholds thresholds;
};

}  // namespace kernelscope::detail::canny

// What every version of watershed is given.
#pragma once

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::watershed {

struct Job {
  static Job of(const Call& call);

  Plane<const u8> mask;
  Plane<u32> labels;  // until the end they hold the squared distances
  double tolerance;
  u32* counts;  // the version writes one for each image
};

}  // namespace kernelscope::detail::watershed

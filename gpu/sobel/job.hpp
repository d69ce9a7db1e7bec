// What every version of Sobel is given.
#pragma once

#include "gpu/gradients/gradient.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::sobel {

using namespace gradients;

struct Job {
  static Job of(const Call& call);

  Plane<const u8> gray;
  Plane<u8> magnitude;
};

}  // namespace kernelscope::detail::sobel

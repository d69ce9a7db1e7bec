// What every version of distance is given.
#pragma once

#include "gpu/nearest/squares.hpp"

namespace kernelscope::detail::distance {

using namespace nearest;

// Looks left and right until no further column could be nearer. `squared_rise(c)` is of one row.
template <class SquaredRise>
KERNELSCOPE_HOST_DEVICE u32 search_row(int x, int width, const SquaredRise& squared_rise) {
  u32 best = squared_rise(x);
  const int farthest = std::max(x, width - 1 - x);
  for (int step = 1; step <= farthest && static_cast<u32>(step * step) < best; ++step) {
    const u32 nearer =
        std::min(squared_rise(std::max(x - step, 0)), squared_rise(std::min(x + step, width - 1)));
    best = std::min(best, step * step + nearer);
  }
  return best;
}

struct Job {
  static Job of(const Call& call);

  Plane<const u8> mask;
  Plane<float> distances;
};

}  // namespace kernelscope::detail::distance

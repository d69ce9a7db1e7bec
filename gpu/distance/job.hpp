// What every version of distance is given.
//
// All but `naive` work in two passes. A pixel's rise is how far up or down its column the nearest
// background is. Its squared distance is then the least of (x - c)^2 + rise(c)^2 over the columns c
// of its row.
#pragma once

#include <cmath>

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::distance {

constexpr int most_side = 1 << 15;
// The rise in a column with no background. Its square is above every real squared distance, and
// still fits 32 bits with a squared width added.
constexpr u32 endless = 46340;

// Correctly rounded. A float holds the smaller squares exactly.
KERNELSCOPE_HOST_DEVICE inline float root_of(u32 square) {
  if (square <= 1U << 24) return sqrtf(static_cast<float>(square));
  return square < endless * endless ? static_cast<float>(sqrt(static_cast<double>(square)))
                                    : INFINITY;
}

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

// Squared distances to the nearest background, which distance and watershed both need.
//
// They are found in two passes. A pixel's rise is how far up or down its column the nearest
// background is. Its squared distance is then the least of (x - c)^2 + rise(c)^2 over the columns c
// of its row.
#pragma once

#include <cmath>

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::nearest {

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

// An output of floats holds the distances, and one of u32 their squares.
template <class Out>
KERNELSCOPE_HOST_DEVICE Out stored_as(u32 square) {
  if constexpr (std::is_same_v<Out, float>)
    return root_of(square);
  else
    return square;
}

}  // namespace kernelscope::detail::nearest

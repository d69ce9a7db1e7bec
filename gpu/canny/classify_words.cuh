// Canny's rules for a word's four pixels, in registers.
#pragma once

#include "gpu/canny/rules.hpp"
#include "gpu/gradients/gradient_words.cuh"

namespace kernelscope::detail::canny {

// Suppression looks one pixel away, at a gradient that looks one further.
constexpr int reach = 2;

using PixelRows = gradients::ThreeRows<reach - 1>;

struct MeasuredRow {
  int magnitudes[word_pixels + 2];  // from the pixel before the word to the one after it
  Gradient gradients[word_pixels];
};

// The word at (x, y), which is the centre of `rows`. Magnitudes outside the image are 0.
__device__ inline MeasuredRow measure(const PixelRows& rows, const Job& job, int x, int y) {
  MeasuredRow row;
#pragma unroll
  for (int i = -1; i <= word_pixels; ++i) {
    const int m = magnitude(rows.gradient(i), job.thresholds.l2);
    row.magnitudes[1 + i] = job.gray.contains(x + i, y) ? m : 0;
  }
#pragma unroll
  for (int i = 0; i < word_pixels; ++i) row.gradients[i] = rows.gradient(i);
  return row;
}

// The states of the middle row, a byte each.
__device__ inline u32 states_of(const MeasuredRow (&rows)[3], Thresholds thresholds) {
  return word_from([&](int pixel) {
    const auto at = [&](int i, int j) { return rows[1 + j].magnitudes[1 + pixel + i]; };
    const int m = at(0, 0);
    const bool maximum =
        m > thresholds.low && is_maximum(m, direction(rows[1].gradients[pixel]), at);
    return state_of(m, maximum, thresholds);
  });
}

}  // namespace kernelscope::detail::canny

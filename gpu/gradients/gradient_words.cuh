// The gradient of a word's four pixels, from sums along three rows. Canny shares it.
#pragma once

#include "gpu/device/words.cuh"
#include "gpu/gradients/gradient.hpp"

namespace kernelscope::detail::gradients {

// What one row adds to the gradients of a word, and of `margin` more pixels on each side.
template <int margin>
struct RowSums {
  static constexpr int count = word_pixels + 2 * margin;
  int change[count];    // by the taps -1 0 1
  int smoothed[count];  // by the taps 1 2 1
};

template <int radius, Border border>
__device__ RowSums<radius - 1> sum_row(const WordRow<radius, border>& row) {
  constexpr int margin = radius - 1;
  RowSums<margin> sums;
#pragma unroll
  for (int i = -margin; i < word_pixels + margin; ++i) {
    sums.change[margin + i] = row[i + 1] - row[i - 1];
    sums.smoothed[margin + i] = row[i - 1] + 2 * row[i] + row[i + 1];
  }
  return sums;
}

// The last three rows that it was given.
template <int margin>
struct ThreeRows {
  RowSums<margin> above{};
  RowSums<margin> centre{};
  RowSums<margin> below{};

  template <Border border>
  __device__ void push(const WordRow<margin + 1, border>& row) {
    above = centre;
    centre = below;
    below = sum_row(row);
  }

  // Of the centre row's pixel, counted from the word's first.
  [[nodiscard]] __device__ Gradient gradient(int pixel) const {
    const int i = margin + pixel;
    return {above.change[i] + 2 * centre.change[i] + below.change[i],
            below.smoothed[i] - above.smoothed[i]};
  }
};

// Around the word at (x, y). All three are asked for before any is summed.
__device__ inline ThreeRows<0> load_three_rows(Plane<const u8> gray, int x, int y) {
  const auto load = [&](int j) { return WordRow<1, reflect>(gray, x, y + j); };
  const WordRow<1, reflect> loaded[] = {load(-1), load(0), load(1)};
  return {sum_row(loaded[0]), sum_row(loaded[1]), sum_row(loaded[2])};
}

}  // namespace kernelscope::detail::gradients

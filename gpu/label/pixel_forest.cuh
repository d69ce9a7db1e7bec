// A union-find with a node for each pixel, which `union_find` and `row_runs` share.
#pragma once

#include "gpu/components/forest.cuh"
#include "gpu/components/pixel_contacts.cuh"
#include "gpu/label/pixel_labels.cuh"

namespace kernelscope::detail::label {

using namespace components;

// Unites a thread's pixel with the row above, and if asked with the pixel on its left.
template <bool from_ids>
__device__ void unite_pixel(const Job& job, const PixelLabels& state, bool with_left) {
  const int x = grid_column();
  const int y = grid_row();
  if (!is_foreground<from_ids>(job, x, y)) return;
  const auto is_joined = [&](int i, int j) { return joins<from_ids>(job, x, y, i, j); };
  const auto unite = [&](int i, int j) {
    Forest{state.links}.unite(state.index(x, y), state.index(x + i, y + j), AnchorFirst{});
  };
  if (with_left && is_joined(-1, 0)) unite(-1, 0);
  unite_with_row_above(job.params.connectivity == 8, is_joined, unite);
}

// Links each pixel straight to its root. The stages are "find roots" and "flatten".
void flatten(const Job& job, const PixelLabels& state, const Context& context);

}  // namespace kernelscope::detail::label

// A union-find with a node for each pixel, which `union_find` and `row_runs` share.
#pragma once

#include "gpu/label/pixel_roots.cuh"
#include "gpu/runtime/forest.cuh"

namespace kernelscope::detail::label {

// A thread's pixel. Its neighbour (i, j) is i to the right and j below.
struct ForestPixel {
  const Job& job;
  const PixelRoots& state;
  int x;
  int y;

  [[nodiscard]] __device__ bool is_set(int i, int j) const {
    return job.gray.contains(x + i, y + j) && is_foreground(job, x + i, y + j);
  }

  __device__ void unite_with(int i, int j) const {
    Forest{state.links}.unite(state.index(x, y), state.index(x + i, y + j), AnchorFirst{});
  }

  // A neighbour that touches one already joined is left to that one.
  __device__ void unite_with_row_above() const {
    if (is_set(0, -1)) {
      if (!is_set(-1, 0) || !is_set(-1, -1)) unite_with(0, -1);
    } else if (job.params.connectivity == 8) {
      if (is_set(-1, -1) && !is_set(-1, 0)) unite_with(-1, -1);
      if (is_set(1, -1)) unite_with(1, -1);
    }
  }
};

// Links each pixel straight to its root. The stages are "find roots" and "flatten".
void flatten(const Job& job, const PixelRoots& state, const Context& context);

}  // namespace kernelscope::detail::label

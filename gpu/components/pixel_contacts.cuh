// Which of the neighbours before it a pixel must be united with.
#pragma once

namespace kernelscope::detail::components {

// Both functions take a neighbour that is i to the right and j below. One that touches a neighbour
// already joined is left to that one.
template <class Joins, class Unite>
__device__ void unite_with_row_above(bool diagonals, Joins joins, Unite unite) {
  if (joins(0, -1)) {
    if (!joins(-1, 0) || !joins(-1, -1)) unite(0, -1);
  } else if (diagonals) {
    if (joins(-1, -1) && !joins(-1, 0)) unite(-1, -1);
    if (joins(1, -1)) unite(1, -1);
  }
}

}  // namespace kernelscope::detail::components

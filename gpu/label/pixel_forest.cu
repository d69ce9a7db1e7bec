#include "gpu/label/pixel_forest.cuh"

namespace kernelscope::detail::label {
namespace {

// find() shortens paths as it goes, and a late store could undo a finished link. So the roots go
// to the labels first, and a second kernel copies them back.
__global__ void find_roots(Plane<u32> roots, PixelLabels state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!roots.contains(x, y)) return;
  const Forest forest{state.links};
  const u32 node = state.index(x, y);
  roots(x, y) = forest.parent_of(node) == background ? background : forest.find(node);
}

__global__ void link_to_roots(Plane<const u32> roots, PixelLabels state) {
  const int x = grid_column();
  const int y = grid_row();
  if (roots.contains(x, y)) state.links[state.index(x, y)] = roots(x, y);
}

}  // namespace

void flatten(const Job& job, const PixelLabels& state, const Context& context) {
  context.launch("find roots", find_roots, context.grid(), job.labels, state);
  context.launch("flatten", link_to_roots, context.grid(), job.labels, state);
}

}  // namespace kernelscope::detail::label

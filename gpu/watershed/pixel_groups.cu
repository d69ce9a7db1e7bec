#include "gpu/watershed/pixel_groups.cuh"

namespace kernelscope::detail::watershed {
namespace {

__global__ void link_uphill(Job job, PixelGroups state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.labels.contains(x, y)) return;
  const u32 pixel = state.index(x, y);
  const u32 square = job.labels(x, y);
  const u32 parent =
      square == 0 ? anchor : state.index(x, y, Around::of(job.labels, x, y).highest());
  state.groups.forest.parents[pixel] = parent;
  if (parent != pixel) return;
  state.groups.start_at(pixel, square, job.tolerance);
  state.groups.firsts[pixel] = pixel;
}

// Each thread shortens the path for the others, so a long one takes about its logarithm.
__global__ void climb_to_roots(Job job, PixelGroups state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.labels.contains(x, y)) return;
  state.roots[state.index(x, y)] = state.groups.forest.find(state.index(x, y));
}

__global__ void find_firsts(Job job, PixelGroups state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.labels.contains(x, y)) return;
  const u32 root = state.roots[state.index(x, y)];
  if (root != anchor && (x == 0 || state.roots[state.index(x - 1, y)] != root))
    atomicMin(&state.groups.firsts[root], state.index(x, y));
}

__global__ void spread_firsts(Job job, PixelGroups state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.labels.contains(x, y)) return;
  u32& root = state.roots[state.index(x, y)];
  if (root != anchor) root = state.groups.firsts[root];
}

}  // namespace

void PixelGroups::start(const Job& job, const Context& context) const {
  distances.run(job.mask, job.labels, context);
  context.launch("link", link_uphill, context.grid(), job, *this);
}

void PixelGroups::climb(const Job& job, const Context& context) const {
  context.launch("climb", climb_to_roots, context.grid(), job, *this);
}

void PixelGroups::number(const Job& job, const Context& context) const {
  context.launch("firsts", find_firsts, context.grid(), job, *this);
  context.launch("spread", spread_firsts, context.grid(), job, *this);
  numbers.number(roots, job.labels, job.counts, context);
}

}  // namespace kernelscope::detail::watershed

#include "gpu/clean/pixel_sieve.cuh"

#include "gpu/components/pixel_contacts.cuh"

namespace kernelscope::detail::clean {
namespace {

__global__ void start(Pass pass, PixelSieve parts) {
  const int x = grid_column();
  const int y = grid_row();
  if (!pass.from.contains(x, y)) return;
  const u32 node = parts.index(x, y);
  parts.forest.parents[node] = node;
  parts.areas[node] = 0;
  parts.is_decided_by_border[node] = 0;
  if (node == 0) *parts.largest = 0;
}

__global__ void unite_neighbours(Pass pass, PixelSieve parts) {
  const int x = grid_column();
  const int y = grid_row();
  if (!pass.takes(x, y)) return;
  const auto joins = [&](int i, int j) { return pass.takes(x + i, y + j); };
  const auto unite = [&](int i, int j) {
    parts.forest.unite(parts.index(x, y), parts.index(x + i, y + j), AnchorFirst{});
  };
  if (joins(-1, 0)) unite(-1, 0);
  components::unite_with_row_above(pass.diagonals, joins, unite);
}

// Only a root has an area.
__global__ void choose_largest(Pass pass, PixelSieve parts) {
  const int x = grid_column();
  const int y = grid_row();
  if (!pass.takes(x, y)) return;
  const u32 node = parts.index(x, y);
  if (parts.areas[node] > 0 && parts.is_decided_by_border[node] == 0) {
    atomicMax(parts.largest, rank_of(parts.areas[node], node));
  }
}

__global__ void paint(Pass pass, PixelSieve parts) {
  const int x = grid_column();
  const int y = grid_row();
  if (!pass.from.contains(x, y)) return;
  bool is_kept = false;
  if (pass.takes(x, y)) {
    const u32 root = parts.forest.read_root(parts.index(x, y));
    const u32 area = parts.areas[root];
    is_kept = parts.is_decided_by_border[root] != 0
                  ? pass.at_border == AtBorder::kept
                  : area > pass.most_dropped && rank_of(area, root) >= *parts.largest;
  }
  pass.to(x, y) = pass.pixel(is_kept);
}

}  // namespace

void PixelSieve::run(const Job& job, void (*count)(Pass, PixelSieve),
                     const Context& context) const {
  job.each_pass(between, [&](const Pass& pass) {
    context.launch("init", start, context.grid(), pass, *this);
    context.launch("join", unite_neighbours, context.grid(), pass, *this);
    context.launch("count", count, context.grid(), pass, *this);
    if (pass.only_largest) context.launch("choose", choose_largest, context.grid(), pass, *this);
    context.launch("paint", paint, context.grid(), pass, *this);
  });
}

}  // namespace kernelscope::detail::clean

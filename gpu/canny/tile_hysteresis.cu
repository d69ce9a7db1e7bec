// A block grows the strong pixels in shared memory until its tile is stable, so a launch carries
// an edge across a whole tile instead of one pixel. It reads one buffer and writes the other, and
// reports a change with one atomic.
#include "gpu/canny/tile_hysteresis.hpp"

#include <utility>

#include "gpu/canny/rules.hpp"
#include "gpu/device/tile.cuh"

namespace kernelscope::detail::canny {
namespace {

__global__ void grow_in_tiles(Plane<const u8> from, Plane<u8> to, u32* changed) {
  const Tile<u8> tile{dynamic_shared<u8>(), 1};
  tile.fill([&](int x, int y) { return from.contains(x, y) ? from(x, y) : no_edge; });

  bool tile_changed = false;
  while (true) {
    const bool turns =
        tile.near(0, 0) == weak && touches_strong([&](int i, int j) { return tile.near(i, j); });
    if (__syncthreads_or(static_cast<int>(turns)) == 0) break;
    if (turns) tile.near(0, 0) = strong;
    tile_changed = true;
    __syncthreads();
  }
  if (to.contains(grid_column(), grid_row())) to(grid_column(), grid_row()) = tile.near(0, 0);
  if (tile_changed && thread_rank() == 0) atomicOr(changed, 1);
}

__global__ void finish(Plane<const u8> states, Plane<u8> edges) {
  const int x = grid_column();
  const int y = grid_row();
  if (edges.contains(x, y)) edges(x, y) = states(x, y) == strong ? 255 : 0;
}

}  // namespace

void TileHysteresis::run(Plane<u8> edges, const Context& context) const {
  const Grid tiles = with_shared(context.grid(), Tile<u8>::bytes(context.block, 1));
  Plane<u8> current = edges;
  Plane<u8> next = spare;
  do {
    context.launch("hysteresis", grow_in_tiles, tiles, current, next, changed);
    std::swap(current, next);
  } while (context.take_flag(changed));
  context.launch("finish", finish, context.grid(), current, edges);
}

}  // namespace kernelscope::detail::canny

// Canny, in tiles.
//
// Each kernel works on a tile in shared memory. The gain is in hysteresis (tile_hysteresis.cu): a
// launch now follows an edge across a whole tile, so there are far fewer launches, and fewer waits
// for the host. The thresholds lose their branches, and their kernel.
#include "gpu/canny/rules.hpp"
#include "gpu/canny/tile_hysteresis.hpp"
#include "gpu/device/tile.cuh"

namespace kernelscope::detail::canny {
namespace {

struct Scratch {
  explicit Scratch(Arena& arena)
      : hysteresis(arena),
        magnitudes(arena.take_plane<int>()),
        directions(arena.take_plane<Direction>()) {}

  TileHysteresis hysteresis;
  Plane<int> magnitudes;
  Plane<Direction> directions;
};

__global__ void gradient(Job job, Scratch scratch) {
  const Tile<u8> tile{dynamic_shared<u8>(), 1};
  tile.fill([&](int x, int y) { return repeated_pixel(job.gray, x, y); });
  const int x = grid_column();
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;
  const Gradient g = gradients::gradient([&](int i, int j) { return tile.near(i, j); });
  scratch.magnitudes(x, y) = magnitude(g, job.thresholds.l2);
  scratch.directions(x, y) = direction(g);
}

__global__ void suppress(Job job, Scratch scratch) {
  const Tile<int> tile{dynamic_shared<int>(), 1};
  tile.fill([&](int x, int y) { return job.gray.contains(x, y) ? scratch.magnitudes(x, y) : 0; });
  const int x = grid_column();
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;
  const auto at = [&](int i, int j) { return tile.near(i, j); };
  job.edges(x, y) =
      state_of(at(0, 0), is_maximum(at(0, 0), scratch.directions(x, y), at), job.thresholds);
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  const Grid grid = context.grid();
  context.launch("gradient", gradient, with_shared(grid, Tile<u8>::bytes(context.block, 1)), job,
                 scratch);
  context.launch("suppress", suppress, with_shared(grid, Tile<int>::bytes(context.block, 1)), job,
                 scratch);
  scratch.hysteresis.run(job.edges, context);
}

}  // namespace

Rung tiled() {
  return {{.summary = "Edges are followed across a tile in shared memory: far fewer launches.",
           .stages = {"gradient", "suppress", "hysteresis", "finish"},
           .blocks = {.preferred = {32, 16}},
           .synchronises = true,
           .drawback = "Its launches cost more each, which only long weak chains repay."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::canny

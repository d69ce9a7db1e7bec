// Hysteresis in two launches, whatever the length of a chain, on bit planes (state_bits.cuh).
#pragma once

#include "gpu/canny/ports.cuh"
#include "gpu/components/spliced_forest.cuh"
#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::canny {

// What `link` leaves for `paint`, a word for each lane.
struct LinkedTile {
  u32 edges[tile_side];
  u32 weak[tile_side];
  Port ports[ports_per_lane][warp_size];  // only the first 32, unless the last of those exists
};

struct TileScratch : StateTiles {
  explicit TileScratch(Arena& arena)
      : StateTiles(arena),
        nodes(count_nodes(tiles)),
        linked(arena.take<LinkedTile>(tiles.words() / tile_side)),
        forest{arena.take<u32>(nodes)} {}

  u32 nodes;
  LinkedTile* linked;
  SplicedForest forest;
};

// The whole grid of the kernel before `link` calls it, to save a launch.
__device__ inline void make_every_node_a_root(const TileScratch& scratch) {
  const u32 block = block_row() * gridDim.x + block_column();
  const u32 threads = gridDim.x * gridDim.y * gridDim.z * block_threads();
#pragma unroll 1
  for (u32 node = block * block_threads() + thread_rank(); node < scratch.nodes; node += threads) {
    scratch.forest.set_parent(node, node);
  }
}

// The stage "link". Every node of the forest must be a root.
void link_tiles(const TileScratch& scratch, const Context& context);

// The stage "paint".
void paint_tiles(Plane<u8> edges, const TileScratch& scratch, const Context& context);

}  // namespace kernelscope::detail::canny

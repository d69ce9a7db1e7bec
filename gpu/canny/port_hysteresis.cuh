// Hysteresis in two launches, on the verdicts that tuned Canny's first kernel leaves.
#pragma once

#include "gpu/canny/ports.cuh"
#include "gpu/runtime/forest.cuh"
#include "gpu/runtime/vectors.cuh"

namespace kernelscope::detail::canny {

// A lane's verdicts on 16 pixels: the low half marks the strong ones, and the high half the weak.
using Verdicts = u32;

// What `link` leaves for `paint`, a word for each lane.
struct LinkedTile {
  u32 edges[tile_side];
  u32 weak[tile_side];
  Port weak_ports[ports_per_lane][warp_size];
};

struct TileScratch {
  explicit TileScratch(Arena& arena)
      : image(arena.image),
        tiles(image),
        nodes(count_nodes(tiles)),
        verdicts(arena.take<Verdicts>(2 * tiles.words())),
        linked(arena.take<LinkedTile>(tiles.words() / tile_side)),
        forest{arena.take<u32>(nodes)} {}

  // For 16 pixels from (x, y). Stored down each band, as the lanes of `link` read them.
  [[nodiscard]] __device__ Verdicts& verdicts_at(u32 x, u32 y) const {
    const u32 half_tile = y / tile_side * 2 * tiles.columns + x / vector_bytes;
    return verdicts[half_tile * tile_side + y % tile_side];
  }

  Size image;
  BitTiles tiles;
  u32 nodes;
  Verdicts* verdicts;
  LinkedTile* linked;
  Forest forest;
};

// The stage "link". Every node of the forest must be a root.
void link_tiles(const TileScratch& scratch, const Context& context);

// The stage "paint".
void paint_tiles(Plane<u8> edges, const TileScratch& scratch, const Context& context);

}  // namespace kernelscope::detail::canny

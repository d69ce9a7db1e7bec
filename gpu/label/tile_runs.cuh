// The nodes of `bit_runs`: one for each run of set bits in a 32x32 tile, and how the tiles' runs
// meet.
#pragma once

#include "gpu/components/forest.cuh"
#include "gpu/components/run_contacts.cuh"

namespace kernelscope::detail::label {

// The rows' first runs are stored together, then their second, so a warp's accesses coalesce.
// `runs` is the most that a word can hold.
template <int runs = max_runs>
__device__ u32 node_of(u32 tile, int row, int run) {
  return (tile * runs + run) * tile_side + row;
}
__device__ inline u32 node_at(u32 tile, int row, u32 bits, int x) {
  return node_of(tile, row, run_at(bits, x));
}
template <int runs = max_runs>
__device__ u32 tile_of(u32 node) {
  return node / (runs * tile_side);
}
template <int runs = max_runs>
__device__ u32 run_of(u32 node) {
  return node / tile_side % runs;
}
__device__ inline u32 row_of(u32 node) { return node % tile_side; }

// Nodes are stored tile by tile, but a component's root must be its first run in the image.
template <int runs = max_runs>
struct RasterOrder {
  u32 columns;

  __device__ bool operator()(u32 a, u32 b) const {
    const bool same_tile_row = tile_of<runs>(a) / columns == tile_of<runs>(b) / columns;
    return same_tile_row && row_of(a) != row_of(b) ? row_of(a) < row_of(b) : a < b;
  }
};

// A tile's rows are stored together.
__device__ inline u32 word_of(u32 tile, u32 row) { return tile * tile_side + row; }

// Calls unite(a, b) for the runs that touch across the top and left seams of this warp's tile, and
// across its top corners.
template <class Unite>
__device__ void visit_seam_contacts(BitTiles tiles, const u32* pixels, bool diagonals,
                                    Unite unite) {
  const TilePlace place = tiles.of_warp<false>();
  if (!tiles.contains(place)) return;
  const auto [column, tile_row, image] = place;
  constexpr int last = tile_side - 1;
  const int i = thread_column();
  const u32 tile = tiles.index(place);
  const u32 above = tile - tiles.columns;
  const u32 diagonal = i == 0 ? above - 1 : above + 1;

  // Everything is loaded before anything is looked at, so that the loads overlap.
  const bool has_corner = diagonals && tile_row > 0 &&
                          ((i == 0 && column > 0) || (i == last && column + 1 < tiles.columns));
  const u32 own = pixels[word_of(tile, i)];
  const u32 top = pixels[word_of(tile, 0)];
  const u32 left = column > 0 ? pixels[word_of(tile - 1, i)] : 0;
  const u32 over = tile_row > 0 ? pixels[word_of(above, last)] : 0;
  const u32 corner = has_corner ? pixels[word_of(diagonal, last)] : 0;

  const auto has_contact = [&](u32 line, u32 other) {
    return (components::contacts(line, other, diagonals) >> i & 1) != 0;
  };
  // The two columns at the left seam, turned into words, are lines like any other. Where one has
  // no pixel at a contact, its run ended in the row before.
  const u32 own_line = lanes_where((own & 1) != 0);
  const u32 left_line = lanes_where(left >> last != 0);
  const u32 own_node = node_of(tile, (own & 1) != 0 ? i : i - 1, 0);
  const u32 left_node =
      __shfl_sync(all_lanes, node_at(tile - 1, i, left, last), left >> last != 0 ? i : i - 1);

  // A lane has at most three pairs. They are queued, so that all lanes search at the same time.
  uint2 pairs[3] = {};
  const auto queue = [&](u32 a, u32 b) {
    pairs[2] = pairs[1];
    pairs[1] = pairs[0];
    pairs[0] = {a, b};
  };
  if (has_contact(own_line, left_line)) queue(own_node, left_node);
  if (has_contact(top, over)) queue(node_at(tile, 0, top, i), node_at(above, last, over, i));
  // With a pixel straight above, the corner is already joined through that one.
  if (((top & ~over) >> i & corner >> (last - i) & 1) != 0) {
    queue(node_at(tile, 0, top, i), node_at(diagonal, last, corner, last - i));
  }
#pragma unroll
  for (const uint2 pair : pairs) {
    if (pair.x != pair.y) unite(pair.x, pair.y);
  }
}

}  // namespace kernelscope::detail::label

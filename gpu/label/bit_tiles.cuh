// Connected components of a bit image, in 32x32 tiles. Canny's hysteresis shares it.
//
// A warp holds a tile, a lane a row, and a word that row's pixels. The nodes of the union-find are
// runs of set bits, not pixels. Each warp first joins the runs of its own tile in shared memory;
// only contacts across the seams between tiles then need global atomics.
#pragma once

#include "gpu/label/forest.cuh"

namespace kernelscope::detail::label {

constexpr int tile_side = 32;
constexpr int max_runs = tile_side / 2;  // in a word

// A band is a row of tiles.
struct BitTiles {
  explicit BitTiles(Size image)
      : columns(divide_up(image.width, tile_side)), bands(divide_up(image.height, tile_side)) {}

  [[nodiscard]] std::size_t words() const { return std::size_t{tile_side} * columns * bands; }
  [[nodiscard]] std::size_t nodes() const { return words() * max_runs; }
  [[nodiscard]] __device__ u32 index(u32 column, u32 band) const { return band * columns + column; }
  [[nodiscard]] __device__ bool contains(int column, int band) const {
    return column < columns && band < bands;
  }

  int columns;
  int bands;
};

// A block's warps take neighbouring tiles of one band.
inline Grid tile_per_warp_grid(Size image, int warps) {
  return starting_early(tile_grid(image, {warp_size, warps}, {warps * tile_side, tile_side}));
}

struct TilePlace {
  int column;
  int band;
};

__device__ inline TilePlace tile_of_warp() {
  return {block_column() * block_height() + thread_row(), block_row()};
}

__device__ inline u32 run_starts(u32 bits) { return bits & ~(bits << 1); }

// Adding the lowest bit carries through its run.
__device__ inline u32 without_first_run(u32 bits) { return bits & (bits + (bits & -bits)); }

// Which run, counted from 0, was the last to start at or before x.
__device__ inline int run_at(u32 bits, int x) { return __popc(run_starts(bits) << (31 - x)) - 1; }

// The rows' first runs are stored together, then their second, so a warp's accesses coalesce.
__device__ inline u32 node_of(u32 tile, int row, int run) {
  return (tile * max_runs + run) * tile_side + row;
}
__device__ inline u32 node_at(u32 tile, int row, u32 bits, int x) {
  return node_of(tile, row, run_at(bits, x));
}
__device__ inline u32 tile_of(u32 node) { return node / (max_runs * tile_side); }
__device__ inline u32 row_of(u32 node) { return node % tile_side; }
__device__ inline u32 run_of(u32 node) { return node / tile_side % max_runs; }

// Two runs of adjacent lines that touch have one contact, at the start of the later one. The runs
// of a contact at x are run_at(x) in each line.
struct Contacts {
  u32 at_own_starts;
  u32 at_other_starts;
};

__device__ inline Contacts contacts(u32 own, u32 other, bool diagonals) {
  return {run_starts(own) & (diagonals ? other | other << 1 : other),
          run_starts(other) & own << 1 & (diagonals ? ~0U : own)};
}

// One warp's union-find, in shared memory.
class TileForest {
 public:
  // Joins the tile's runs, and gives each its root as its parent in `forest`. A root is the first
  // run of its component in raster order. Returns a bit for each run of this row that is a root.
  __device__ u32 plant(u32 bits, bool diagonals, u32 tile, Forest forest) {
    const int row = thread_column();
    const u32 row_above = __shfl_up_sync(all_lanes, bits, 1);
    const u32 above = row == 0 ? 0 : row_above;
    const Contacts touching = contacts(bits, above, diagonals);

    // A run has at most one contact at its own start, so those links need no atomics.
    u32 node = local(row, 0);
    for (u32 starts = run_starts(bits); starts != 0; starts &= starts - 1, ++node) {
      const int x = lowest_bit(starts);
      parents_[node] =
          (touching.at_own_starts >> x & 1) != 0 ? local(row - 1, run_at(above, x)) : node;
    }
    __syncwarp();
    unite_all(touching.at_other_starts, bits, above);

    u32 roots = 0;
    const int runs = __popc(run_starts(bits));
    for (int run = 0; run < runs; ++run) {
      const u32 root = find(local(row, run));
      if (root == local(row, run)) roots |= 1U << run;
      forest.parents[node_of(tile, row, run)] =
          node_of(tile, static_cast<int>(root / stride), static_cast<int>(root % stride));
    }
    return roots;
  }

 private:
  static constexpr int stride = max_runs + 1;  // odd, so that rows fall in different banks

  __device__ static u32 local(int row, int run) { return row * stride + run; }

  [[nodiscard]] __device__ u32 find(u32 node) const {
    for (u32 parent = parents_[node]; parent != node; parent = parents_[node]) node = parent;
    return node;
  }

  // The lanes search together and then link together, so no read meets a write.
  __device__ void unite_all(u32 pending, u32 bits, u32 above) {
    const int row = thread_column();
    u32 a = 0;
    u32 b = 0;
    while (__any_sync(all_lanes, static_cast<int>(pending != 0 || a != b)) != 0) {
      if (a == b && pending != 0) {
        const int x = lowest_bit(pending);
        pending &= pending - 1;
        a = local(row, run_at(bits, x));
        b = local(row - 1, run_at(above, x));
      }
      if (a != b) {
        a = find(a);
        b = find(b);
      }
      __syncwarp();
      if (a != b) {
        // If another lane linked this root first, its new parent is still to be joined.
        const u32 later = max(a, b);
        a = min(a, b);
        const u32 displaced = atomicMin(&parents_[later], a);
        b = displaced == later ? a : displaced;
      }
      __syncwarp();
    }
  }

  u32 parents_[tile_side * stride];
};

// Calls unite(a, b) for the nodes that touch across the top and left seams of this warp's tile,
// and across its top corners. load(tile, row) gives a row with its `pixels` and node(tile, row, x).
template <class Load, class Unite>
__device__ void visit_seam_contacts(BitTiles tiles, bool diagonals, Load load, Unite unite) {
  const auto [column, band] = tile_of_warp();
  if (!tiles.contains(column, band)) return;
  constexpr int last = tile_side - 1;
  const int i = thread_column();
  const u32 tile = tiles.index(column, band);
  const u32 above = tile - tiles.columns;

  // Everything is loaded before anything is looked at, so that the loads overlap.
  using Row = decltype(load(tile, 0));
  const int corner_step = i == 0 ? -1 : 1;
  const bool has_corner = diagonals && band > 0 &&
                          ((i == 0 && column > 0) || (i == last && column + 1 < tiles.columns));
  const Row own = load(tile, i);
  const Row top = load(tile, 0);
  const Row left = column > 0 ? load(tile - 1, i) : Row{};
  const Row over = band > 0 ? load(above, last) : Row{};
  const Row corner = has_corner ? load(above + corner_step, last) : Row{};

  // Where a line has no pixel at a contact, its run ended just before.
  const auto pixel_at = [i](u32 line) { return (line >> i & 1) != 0 ? i : i - 1; };
  const auto has_contact = [&](u32 line, u32 other) {
    const Contacts touching = contacts(line, other, diagonals);
    return ((touching.at_own_starts | touching.at_other_starts) >> i & 1) != 0;
  };

  // The two columns at the left seam, turned into words, are lines like any other.
  const u32 own_line = __ballot_sync(all_lanes, static_cast<int>(own.pixels & 1));
  const u32 left_line = __ballot_sync(all_lanes, static_cast<int>(left.pixels >> last));
  const u32 own_node = __shfl_sync(all_lanes, own.node(tile, i, 0), pixel_at(own_line));
  const u32 left_node = __shfl_sync(all_lanes, left.node(tile - 1, i, last), pixel_at(left_line));

  // A lane has at most three pairs. They are queued, so that all lanes search at the same time.
  uint2 pairs[3] = {};
  const auto queue = [&](u32 a, u32 b) {
    if (a == b) return;
    pairs[2] = pairs[1];
    pairs[1] = pairs[0];
    pairs[0] = {a, b};
  };
  if (has_contact(own_line, left_line)) queue(own_node, left_node);
  if (has_contact(top.pixels, over.pixels)) {
    queue(top.node(tile, 0, pixel_at(top.pixels)), over.node(above, last, pixel_at(over.pixels)));
  }
  // With a pixel straight above, the corner is already joined through that one.
  if (((top.pixels & ~over.pixels) >> i & corner.pixels >> (last - i) & 1) != 0) {
    queue(top.node(tile, 0, i), corner.node(above + corner_step, last, last - i));
  }
#pragma unroll
  for (const uint2 pair : pairs) {
    if (pair.x != pair.y) unite(pair.x, pair.y);
  }
}

}  // namespace kernelscope::detail::label

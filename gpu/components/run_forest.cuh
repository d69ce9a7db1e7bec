// A union-find whose nodes are runs of set bits, not pixels.
//
// Each warp first joins the runs of its own tile in shared memory; only contacts across the seams
// between tiles then need global atomics.
#pragma once

#include "gpu/components/forest.cuh"
#include "gpu/device/bit_tiles.cuh"

namespace kernelscope::detail::components {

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
    const bool same_band = tile_of<runs>(a) / columns == tile_of<runs>(b) / columns;
    return same_band && row_of(a) != row_of(b) ? row_of(a) < row_of(b) : a < b;
  }
};

// Two runs of adjacent lines that touch have one contact, at the start of the later one. The runs
// of a contact at x are run_at(x) in each line.
struct Contacts {
  u32 at_own_starts;
  u32 at_other_starts;
};

__device__ inline Contacts contacts(u32 own, u32 other, bool diagonals, u32 own_carry = 0,
                                    u32 other_carry = 0) {
  return {run_starts(own, own_carry) & (diagonals ? other | other << 1 | other_carry : other),
          run_starts(other, other_carry) & (own << 1 | own_carry) & (diagonals ? ~0U : own)};
}

// One warp's union-find, in shared memory. A root is the first run of its component in raster
// order.
template <int most_runs = max_runs>
class TileForest {
 public:
  static constexpr int stride = most_runs + 1;  // odd, so that rows fall in different banks

  __device__ static u32 local(int row, int run) { return row * stride + run; }

  __device__ static u32 global(u32 tile, u32 node) {
    return node_of<most_runs>(tile, static_cast<int>(node / stride),
                              static_cast<int>(node % stride));
  }

  // Joins the runs of a tile of bits.
  __device__ void join(u32 bits, bool diagonals) {
    const int row = thread_column();
    const u32 row_above = __shfl_up_sync(all_lanes, bits, 1);
    const u32 above = row == 0 ? 0 : row_above;
    const Contacts touching = contacts(bits, above, diagonals);
    start(run_starts(bits), run_starts(above), touching.at_own_starts);
    u32 pending = touching.at_other_starts;
    unite_all([&] { return pending != 0; },
              [&] {
                const int x = lowest_bit(pending);
                pending &= pending - 1;
                return uint2{local(row, run_at(bits, x)), local(row - 1, run_at(above, x))};
              });
  }

  // Links each of this row's runs that starts at a bit of `touching` to the run above that pixel,
  // which needs no atomics. The others are roots.
  __device__ void start(u32 starts, u32 starts_above, u32 touching) {
    const int row = thread_column();
    u32 node = local(row, 0);
    each_bit(starts, [&](int x) {
      parents_[node] =
          (touching >> x & 1) != 0 ? local(row - 1, last_started(starts_above, x)) : node;
      ++node;
    });
    shorten_paths(__popc(starts));
  }

  // Unites each lane's pairs of nodes. The lanes search together and then link together, so no read
  // meets a write.
  template <class HasPair, class TakePair>
  __device__ void unite_all(HasPair has_pair, TakePair take_pair) {
    uint2 pair{};
    auto& [a, b] = pair;
    while (any_lane(has_pair() || a != b)) {
      if (a == b && has_pair()) pair = take_pair();
      if (a != b) {
        a = find(a);
        b = find(b);
      }
      __syncwarp();
      if (a != b) {
        // If another lane linked this root first, its new parent is still to be joined.
        const u32 later = max(a, b);
        a = min(a, b);
        const u32 displaced = link(later, a);
        b = displaced == later ? a : displaced;
      }
      __syncwarp();
    }
  }

  [[nodiscard]] __device__ u32 find(u32 node) const {
    for (u32 parent = parents_[node]; parent != node; parent = parents_[node]) node = parent;
    return node;
  }

  // Gives each of this row's runs its root as its parent in `forest`. Returns a bit for each that
  // is a root.
  [[nodiscard]] __device__ u32 hand_over(int runs, u32 tile, Forest forest) const {
    const int row = thread_column();
    u32 roots = 0;
    for (int run = 0; run < runs; ++run) {
      const u32 root = find(local(row, run));
      if (root == local(row, run)) roots |= 1U << run;
      forest.parents[node_of<most_runs>(tile, row, run)] = global(tile, root);
    }
    return roots;
  }

 private:
  // Twice the runs must fit the same shared memory.
  using Node = std::conditional_t<most_runs == max_runs, u32, u16>;

  // Returns the parent that `root` had.
  __device__ u32 link(u32 root, u32 parent) {
    if constexpr (std::is_same_v<Node, u32>) {
      return atomicMin(&parents_[root], parent);
    } else {
      return atomicCAS(&parents_[root], static_cast<Node>(root), static_cast<Node>(parent));
    }
  }

  // The first links lead up a row at a time. Jumping to the grandparent twice makes the paths a
  // quarter as long.
  __device__ void shorten_paths(int runs) {
    const int most_in_a_row = most_runs - static_cast<int>(warp_min(most_runs - runs));
    for (int run = 0; run < most_in_a_row; ++run) {
      const u32 node = local(thread_column(), run);
#pragma unroll
      for (int jump = 0; jump < 2; ++jump) {
        __syncwarp();
        const u32 grandparent = run < runs ? parents_[parents_[node]] : 0;
        __syncwarp();
        if (run < runs) parents_[node] = grandparent;
      }
    }
    __syncwarp();
  }

  Node parents_[tile_side * stride];
};

// A tile's rows are stored together.
__device__ inline u32 word_of(u32 tile, u32 row) { return tile * tile_side + row; }

// Calls unite(a, b) for the runs that touch across the top and left seams of this warp's tile, and
// across its top corners.
template <class Unite>
__device__ void visit_seam_contacts(BitTiles tiles, const u32* pixels, bool diagonals,
                                    Unite unite) {
  const TilePlace place = tiles.of_warp();
  if (!tiles.contains(place)) return;
  const auto [column, band, image] = place;
  constexpr int last = tile_side - 1;
  const int i = thread_column();
  const u32 tile = tiles.index(place);
  const u32 above = tile - tiles.columns;
  const u32 diagonal = i == 0 ? above - 1 : above + 1;

  // Everything is loaded before anything is looked at, so that the loads overlap.
  const bool has_corner = diagonals && band > 0 &&
                          ((i == 0 && column > 0) || (i == last && column + 1 < tiles.columns));
  const u32 own = pixels[word_of(tile, i)];
  const u32 top = pixels[word_of(tile, 0)];
  const u32 left = column > 0 ? pixels[word_of(tile - 1, i)] : 0;
  const u32 over = band > 0 ? pixels[word_of(above, last)] : 0;
  const u32 corner = has_corner ? pixels[word_of(diagonal, last)] : 0;

  const auto has_contact = [&](u32 line, u32 other) {
    const Contacts touching = contacts(line, other, diagonals);
    return ((touching.at_own_starts | touching.at_other_starts) >> i & 1) != 0;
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

}  // namespace kernelscope::detail::components

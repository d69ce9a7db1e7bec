// Where weak edges cross from one 32x32 tile to the next.
//
// Along a seam, take the two lines of weak pixels that face each other and OR them. Each run of the
// result is connected, and both tiles can work it out alone, so it serves as a node of a
// union-find that they share. So does each corner, whose four pixels all touch. A port is a tile's
// pixel that belongs to a node. A photograph has a few to a tile, which is all that is left of it
// for the union-find.
//
//   last row of the tile above    . # # . . . # . . #
//   first row of this tile        . . . # # . . . # .
//   their OR, and its runs        . 0 0 0 0 . 1 . 2 2
//   this tile's ports             . . . 0 . . . . 2 .    where its pixels start to touch across
#pragma once

#include "gpu/canny/state_bits.cuh"

namespace kernelscope::detail::canny {

// A tile holds the nodes of its top seam, its left seam and the corner between them. One more
// column and row of tiles hold those of the far sides.
constexpr int first_left_node = max_runs;
constexpr int corner_node = 2 * max_runs;
constexpr int nodes_per_tile = corner_node + 1;

inline u32 count_nodes(BitTiles tiles) {
  return static_cast<u32>(tiles.columns + 1) * (tiles.rows + 1) * tiles.images * nodes_per_tile;
}

// Packed in a word, which a warp can reduce and store in one step:
//
//   31            11   10   9     5 4     0
//   [ node in row  ] [down] [  x  ] [  y  ]
struct Port {
  static constexpr int x_shift = 5;
  static constexpr int down_shift = 10;
  static constexpr int node_shift = 11;
  static constexpr u32 absent = ~0U;
  u32 bits = absent;

  // The node is one of this tile's, or of the tile `right` columns on and `down` rows down.
  __device__ static Port at(u32 x, u32 y, u32 node, u32 right, u32 down) {
    return {y + (x << x_shift) + (down << down_shift) +
            ((node + right * nodes_per_tile) << node_shift)};
  }

  [[nodiscard]] __device__ bool exists() const { return bits != absent; }
  [[nodiscard]] __device__ u32 pixel_bit() const {
    return exists() ? 1U << (bits >> x_shift) % tile_side : 0;
  }
  [[nodiscard]] __device__ int row() const { return static_cast<int>(bits % tile_side); }

  // This lane's row of a tile in which only the port's pixel is set. The port must exist.
  [[nodiscard]] __device__ u32 own_row() const {
    return thread_column() == row() ? 1U << (bits >> x_shift) % tile_side : 0;
  }

  [[nodiscard]] __device__ u32 node(TilePlace tile, BitTiles tiles) const {
    const u32 tile_row = tile.image * (tiles.rows + 1) + tile.row + (bits >> down_shift & 1);
    return (tile_row * (tiles.columns + 1) + tile.column) * nodes_per_tile + (bits >> node_shift);
  }

  // Whether its pixel is set in the tile whose rows the lanes hold. The whole warp calls it.
  [[nodiscard]] __device__ bool lies_in(u32 own_row) const {
    return (__shfl_sync(all_lanes, own_row, row()) & pixel_bit()) != 0;
  }
};

// Two pixels of a seam hold at most one port, so half a warp covers a seam. The first half takes
// the top and left seams, the second the bottom and right; four lanes take the corners.
constexpr int ports_per_lane = 3;

template <int count = ports_per_lane>
struct Ports {
  Port at[count];
};

// A weak pixel that touches a strong one needs no node, so seams count only the weak. Corners count
// only the diagonal pairs that no seam sees.
__device__ inline Ports<> find_ports(Neighbourhood weak, Neighbourhood strong) {
  constexpr u32 last = tile_side - 1;
  const u32 far = takes_far_seams() ? 1 : 0;
  const auto port_on = [&](u32 own, u32 facing, auto make) {
    const u32 touching = own & widened(facing);
    constexpr u32 lanes_two_pixels = 0b11;
    const int first = 2 * (thread_column() % max_runs);
    const u32 starts = run_starts(touching) >> first & lanes_two_pixels;
    const int along = first + static_cast<int>(starts >> 1);
    return starts != 0 ? make(along, run_at(own | facing, along)) : Port{};
  };

  const auto column = [far](u32 row) {
    const u32 near_side = lanes_where((row & 1) != 0);
    const u32 far_side = lanes_where(row >> last != 0);
    return far != 0 ? far_side : near_side;
  };
  const u32 rim = far * last;
  const u32 corner = thread_column() % max_runs;  // 0 is the left one, and 1 the right
  const u32 corner_pairs =
      __shfl_sync(all_lanes, weak.own_row | strong.own_row, static_cast<int>(rim)) &
      (weak.diagonal | strong.diagonal);

  return {{port_on(__shfl_sync(all_lanes, weak.own_row, static_cast<int>(rim)), weak.facing_row,
                   [&](u32 x, u32 run) { return Port::at(x, rim, run, 0, far); }),
           port_on(column(weak.own_row), column(weak.beside),
                   [&](u32 y, u32 run) { return Port::at(rim, y, first_left_node + run, far, 0); }),
           corner < 2 && (corner_pairs >> (corner * last) & 1) != 0
               ? Port::at(corner * last, rim, corner_node, corner, far)
               : Port{}}};
}

// A tile's ports with no gaps between them, in shared memory. Nearly every tile has so few that a
// lane then takes only one, and the lanes' waits for the union-find all overlap.
struct PortList {
  // The whole warp calls it. Returns their count.
  __device__ int fill(const Ports<>& ports) {
    int count = 0;
    for (const Port port : ports.at) {
      const u32 lanes = lanes_where(port.exists());
      if (port.exists()) bits[count + __popc(lanes & low_bits(thread_column()))] = port.bits;
      count += __popc(lanes);
    }
    __syncwarp();
    return count;
  }

  // Calls work(ports) with this lane's. If it has only one, the last lane has none.
  template <class Work>
  __device__ void deal(int count, Work work) const {
    const auto at = [&](int i) {
      const int place = i * warp_size + thread_column();
      return place < count ? Port{bits[place]} : Port{};
    };
    if (count < warp_size) return work(Ports<1>{{at(0)}});
    work(Ports<>{{at(0), at(1), at(2)}});
  }

  u32 bits[ports_per_lane * warp_size];
};

}  // namespace kernelscope::detail::canny

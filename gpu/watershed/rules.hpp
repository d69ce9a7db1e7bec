// Which pixel is higher, where basins meet, and when two groups join.
//
// A pass is a pair of touching pixels, and its level is the lower one's squared distance. A group
// is shallow at the levels that are within the tolerance of its peak. Taken from the highest down,
// a pass joins two groups if either is shallow there.
//
// That is Kruskal's method for the heaviest spanning tree, on a graph with one more node, to which
// each peak has an edge just under its last shallow level. Two things follow for the faster
// versions:
//
// - A group's highest pass is in that tree if the group is shallow there. So all such groups can
//   join across theirs at once, as in Boruvka's method, which at least halves their number.
// - A pass that is the lowest edge of a cycle is not in it. So the only passes that matter are
// those
//   of a saddle: a pixel whose higher neighbours lie on sides that do not touch each other.
#pragma once

#include <algorithm>
#include <cmath>

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail::watershed {

KERNELSCOPE_HOST_DEVICE inline bool is_shallow(u32 peak, u32 level, double tolerance) {
  return sqrt(static_cast<double>(peak)) - sqrt(static_cast<double>(level)) <= tolerance;
}

// The least level at which a group with that peak is shallow.
KERNELSCOPE_HOST_DEVICE inline u32 floor_of(u32 peak, double tolerance) {
  const double root = std::max(sqrt(static_cast<double>(peak)) - tolerance, 0.0);
  // Rounding moves the answer far less than one level from this.
  u32 level = static_cast<u32>(root * root);
  while (!is_shallow(peak, level, tolerance)) ++level;
  return level;
}

struct alignas(16) Pass {
  // `rank` is the place of the higher pixel among the lower one's neighbours, from the highest.
  KERNELSCOPE_HOST_DEVICE static u64 key_of(u32 level, int x, int y, int rank) {
    return u64{level} << 33 | (~(u64{1} * y << 18 | x << 3 | rank) & ((1ULL << 33) - 1));
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32 level() const { return static_cast<u32>(key >> 33); }

  u64 key;  // greater for a higher pass
  u32 a;    // what lies on its two sides
  u32 b;
};

// Of the passes at saddles. By Euler's formula there are no more than peaks, pits and holes, and of
// those no two peaks touch, and no two of the others share a side.
constexpr std::size_t most_peaks(Size image) {
  return std::size_t{1} * divide_up(image.width, 2) * divide_up(image.height, 2);
}
constexpr std::size_t most_passes(Size image) { return 3 * most_peaks(image); }

// How far a foreground pixel's neighbours are above it, in sixteenths of a squared pixel.
//
//   0 1 2     Of two equal pixels the first is the higher, so a cell's number is taken off. Then no
//   4 5 6     two are equal, and the greatest says in its low bits which it is.
//   8 9 10
struct Around {
  static constexpr int own = 5;
  static constexpr int cell_count = 11;
  static constexpr u32 scale = 16;
  static constexpr int drop = 1 << 28;  // puts what is outside the image below any neighbour

  KERNELSCOPE_HOST_DEVICE static constexpr int across(int cell) { return (cell & 3) - 1; }
  KERNELSCOPE_HOST_DEVICE static constexpr int down(int cell) { return (cell >> 2) - 1; }

  // `scaled(i, j)` is the square that far right and down, times the scale. That may overflow, as
  // neighbours differ by little.
  template <class Scaled>
  KERNELSCOPE_HOST_DEVICE static Around from(const Scaled& scaled) {
    Around around{};
    for (int cell = 0; cell < cell_count; ++cell) {
      around.cells[cell] =
          across(cell) > 1
              ? -drop
              : static_cast<int>(scaled(across(cell), down(cell)) - scaled(0, 0)) + own - cell;
    }
    return around;
  }

  KERNELSCOPE_HOST_DEVICE static Around of(Plane<const u32> squares, int x, int y) {
    const auto inside = [&](int i, int j) { return squares(x + i, y + j) * scale; };
    if (squares.contains(x - 1, y - 1) && squares.contains(x + 1, y + 1)) return from(inside);
    return from([&](int i, int j) {
      return squares.contains(x + i, y + j) ? inside(i, j) : inside(0, 0) - drop;
    });
  }

  // `among` has a bit for each cell. The pixel is a peak if the highest is its own.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int highest(u32 among = 0x777) const {
    int best = 0;
    for (int cell = 0; cell < cell_count; ++cell) {
      if ((among >> cell & 1U) != 0) best = std::max(best, cells[cell]);
    }
    return (own - best) & 15;
  }

  // One fewer than its higher sides. Going round clockwise, each starts after a lower edge cell.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int saddle_passes() const {
    const auto starts = [&](int edge, int corner, int next) {
      return static_cast<int>(static_cast<u32>(cells[edge] & ~(cells[corner] & cells[next])) >> 31);
    };
    return std::max(starts(1, 2, 6) + starts(6, 10, 9) + starts(9, 8, 4) + starts(4, 0, 1) - 1, 0);
  }

  // Calls visit(rank, cell) from the highest down, for all the higher neighbours but the one that
  // the pixel points to. With `saddles_only` it takes just the highest of each further side.
  template <bool saddles_only, class Visit>
  KERNELSCOPE_HOST_DEVICE void each_pass(const Visit& visit) const {
    u32 left = 0;
    for (int cell = 0; cell < cell_count; ++cell) left |= cells[cell] > 0 ? 1U << cell : 0;
    for (int rank = 0; left != 0; ++rank) {
      const int cell = highest(left);
      if (rank > 0) visit(rank, cell);
      u32 side = 1U << cell;
      for (u32 before = 0; saddles_only && side != before;) {
        before = side;
        side |= side << 1 | side >> 1;
        side = (side | side << 4 | side >> 4) & left;
      }
      left &= ~side;
    }
  }

  int cells[cell_count];
};

}  // namespace kernelscope::detail::watershed

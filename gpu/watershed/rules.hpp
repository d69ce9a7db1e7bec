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

// A foreground pixel and its neighbours, as squared distances. Outside the image they are 0.
//
//   0 1 2
//   3 4 5     of two equal cells, the first is the higher
//   6 7 8
struct Around {
  static constexpr int own = 4;

  KERNELSCOPE_HOST_DEVICE static int across(int cell) { return cell % 3 - 1; }
  KERNELSCOPE_HOST_DEVICE static int down(int cell) { return cell / 3 - 1; }

  KERNELSCOPE_HOST_DEVICE static Around of(Plane<const u32> squares, int x, int y) {
    Around around{};
    for (int cell = 0; cell < 9; ++cell) {
      if (squares.contains(x + across(cell), y + down(cell)))
        around.cells[cell] = squares(x + across(cell), y + down(cell));
    }
    return around;
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_higher(int cell) const {
    return cell < own ? cells[cell] >= cells[own] : cells[cell] > cells[own];
  }

  // A bit for each cell.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32 higher_cells() const {
    u32 bits = 0;
    for (int cell = 0; cell < 9; ++cell) bits |= is_higher(cell) ? 1U << cell : 0;
    return bits;
  }

  // The pixel is a peak if that is its own.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int highest(u32 among = 0x1ff) const {
    int best = 8;
    u32 height = 0;
    for (int cell = 8; cell >= 0; --cell) {
      if ((among >> cell & 1U) == 0 || cells[cell] < height) continue;
      best = cell;
      height = cells[cell];
    }
    return best;
  }

  // One fewer than its higher sides. Going round clockwise, each starts after a lower edge cell.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int saddle_passes() const {
    const auto starts = [&](int edge, int corner, int next) {
      return static_cast<int>(!is_higher(edge) && (is_higher(corner) || is_higher(next)));
    };
    return std::max(starts(1, 2, 5) + starts(5, 8, 7) + starts(7, 6, 3) + starts(3, 0, 1) - 1, 0);
  }

  // Calls visit(key, cell) from the highest down, for all the higher neighbours but the one that
  // the pixel points to. With `saddles_only` it takes just the highest of each further side.
  template <bool saddles_only, class Visit>
  KERNELSCOPE_HOST_DEVICE void each_pass(int x, int y, const Visit& visit) const {
    u32 left = higher_cells();
    for (int rank = 0; left != 0; ++rank) {
      const int cell = highest(left);
      if (rank > 0) visit(Pass::key_of(cells[own], x, y, rank), cell);
      u32 side = 1U << cell;
      for (u32 before = 0; saddles_only && side != before;) {
        before = side;
        side |= (side << 1 & 0666) | (side >> 1 & 0333);
        side = (side | side << 3 | side >> 3) & left;
      }
      left &= ~side;
    }
  }

  u32 cells[9];
};

}  // namespace kernelscope::detail::watershed

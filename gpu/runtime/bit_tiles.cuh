// An image of bits, in 32x32 tiles: a warp holds a tile, a lane a row, and a word that row's
// pixels.
#pragma once

#include "gpu/runtime/kernel.cuh"

namespace kernelscope::detail {

constexpr int tile_side = 32;
constexpr int max_runs = tile_side / 2;  // in a word

// A band is a row of tiles.
struct BitTiles {
  explicit BitTiles(Size image)
      : columns(divide_up(image.width, tile_side)), bands(divide_up(image.height, tile_side)) {}

  [[nodiscard]] std::size_t words() const { return std::size_t{tile_side} * columns * bands; }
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

// With x rising to the right, as in the image:
//
//   bits        . # # . # . . # # #
//   run_starts  . # . . # . . # . .
//   run_at        0 0 0 1 1 1 2 2 2
__device__ inline u32 run_starts(u32 bits) { return bits & ~(bits << 1); }

// Which run, counted from 0, was the last to start at or before x.
__device__ inline int last_started(u32 starts, int x) { return __popc(starts << (31 - x)) - 1; }
__device__ inline int run_at(u32 bits, int x) { return last_started(run_starts(bits), x); }

// Clears the first run of the bits, and returns it. Adding a run's first bit carries through it.
__device__ inline u32 take_run(u32& bits) {
  const u32 run = bits & ~(bits + (bits & -bits));
  bits ^= run;
  return run;
}

__device__ inline u32 widened(u32 line) { return line | line << 1 | line >> 1; }

__device__ inline u32 heightened(u32 row) {
  return row | __shfl_up_sync(all_lanes, row, 1) | __shfl_down_sync(all_lanes, row, 1);
}

// Grows `reached` through `allowed` until it stops.
__device__ inline u32 flood(u32 reached, u32 allowed) {
  const auto grow = [allowed](u32 bits) { return widened(heightened(bits)) & allowed; };
  while (true) {
    const u32 once = grow(reached);
    reached = grow(once);
    if (!any_lane(reached != once)) return reached;
  }
}

}  // namespace kernelscope::detail

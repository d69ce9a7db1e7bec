// An image of bits, in 32x32 tiles: a warp holds a tile, a lane a row, and a word that row's
// pixels.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

constexpr int tile_side = 32;
constexpr int max_runs = tile_side / 2;  // in a word

struct TilePlace {
  int column;
  int row;
  int image;
};

// Stored image after image. A block's warps take neighbouring tiles of one row.
struct BitTiles {
  BitTiles(Size image, int images)
      : columns(divide_up(image.width, tile_side)),
        rows(divide_up(image.height, tile_side)),
        images(images) {}
  explicit BitTiles(const Arena& arena) : BitTiles(arena.image, arena.images) {}

  [[nodiscard]] std::size_t words() const {
    return std::size_t{tile_side} * columns * rows * images;
  }
  [[nodiscard]] __host__ __device__ SideBySide batch() const { return {columns, images}; }

  template <bool batched = true>
  [[nodiscard]] __device__ TilePlace of_warp() const {
    const auto [column, image] =
        (batched ? batch() : SideBySide{}).at(block_column() * block_height() + thread_row());
    return {column, block_row(), image};
  }
  [[nodiscard]] __device__ bool contains(TilePlace tile) const {
    return tile.column < columns && tile.row < rows;
  }
  [[nodiscard]] __device__ u32 index(TilePlace tile) const {
    return static_cast<u32>(tile.image * rows + tile.row) * columns + tile.column;
  }

  int columns;
  int rows;
  int images;
};

inline Grid tile_per_warp_grid(const Context& context, int warps) {
  const Size area =
      BitTiles(context.image, context.images).batch().covering(context.image, tile_side);
  return starting_early(tile_grid(area, {warp_size, warps}, {warps * tile_side, tile_side}));
}

// With x rising to the right, as in the image:
//
//   bits        . # # . # . . # # #
//   run_starts  . # . . # . . # . .
//   run_at        0 0 0 1 1 1 2 2 2
//
// `carry` is the pixel before the word, where runs go on from one word to the next.
__device__ inline u32 run_starts(u32 bits, u32 carry = 0) { return bits & ~(bits << 1 | carry); }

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

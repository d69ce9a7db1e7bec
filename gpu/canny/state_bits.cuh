// Canny's states as two bits a pixel, and how a warp reads a 32x32 tile of them.
#pragma once

#include "gpu/device/bit_tiles.cuh"
#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::canny {

// The states of a lane's 16 pixels: the low half marks the strong ones, and the high half the weak.
using StateBits = u32;

struct StateTiles {
  explicit StateTiles(Arena& arena)
      : image(arena.image), tiles(arena), states(arena.take<StateBits>(2 * tiles.words())) {}

  // For 16 pixels from (x, y). Stored down each tile, as a warp's lanes read them.
  [[nodiscard]] __device__ StateBits& states_at(u32 x, u32 y, u32 of_image = 0) const {
    const u32 tile_row = of_image * tiles.rows + y / tile_side;
    const u32 half_tile = tile_row * 2 * tiles.columns + x / vector_bytes;
    return states[half_tile * tile_side + y % tile_side];
  }

  Size image;
  BitTiles tiles;
  StateBits* states;
};

__device__ inline bool takes_far_seams() { return thread_column() >= max_runs; }

// One kind of pixel in a tile and around it, as one lane sees them.
struct Neighbourhood {
  u32 own_row;
  u32 facing_row;  // above the tile or below it, as takes_far_seams() says
  u32 beside;      // bit 0 is left of this lane's row, and bit 31 right of it
  u32 diagonal;    // the same for the facing row
};

// The pixels of this lane's row that touch one across a seam. Corners are left out.
__device__ inline u32 touched_from_outside(Neighbourhood pixels) {
  const bool on_rim = thread_column() == 0 || thread_column() == tile_side - 1;
  return heightened(pixels.beside) | (on_rim ? widened(pixels.facing_row) : 0);
}

struct Candidates {
  Neighbourhood strong;
  Neighbourhood weak;
};

__device__ inline Candidates load_candidates(TilePlace tile, const StateTiles& from) {
  const int x = tile.column * tile_side;
  const int y = tile.row * tile_side + thread_column();
  const int facing_y = tile.row * tile_side + (takes_far_seams() ? tile_side : -1);
  const auto half_of_row = [&](int half, int row) -> StateBits {
    const bool inside =
        static_cast<u32>(x + half * vector_bytes) < static_cast<u32>(from.image.width) &&
        static_cast<u32>(row) < static_cast<u32>(from.image.height);
    return inside ? (&from.states_at(x, row, tile.image))[half * tile_side] : 0;
  };
  const StateBits own[] = {half_of_row(0, y), half_of_row(1, y)};
  const StateBits facing[] = {half_of_row(0, facing_y), half_of_row(1, facing_y)};
  const StateBits beside[] = {half_of_row(-1, y), half_of_row(2, y)};
  const StateBits diagonal[] = {half_of_row(-1, facing_y), half_of_row(2, facing_y)};
  const auto kind = [&](u32 halves) {
    const auto inner = [halves](const StateBits* two) {
      return __byte_perm(two[0], two[1], halves);
    };
    const auto outer = [halves](const StateBits* two) {
      const u32 wrapped = __byte_perm(two[1], two[0], halves);
      return wrapped >> 31 | wrapped << 31;
    };
    return Neighbourhood{inner(own), inner(facing), outer(beside), outer(diagonal)};
  };
  return {kind(low_halves), kind(high_halves)};
}

}  // namespace kernelscope::detail::canny

// Turning states of a byte a pixel into two bits a pixel.
#pragma once

#include "gpu/canny/rules.hpp"
#include "gpu/canny/state_bits.cuh"

namespace kernelscope::detail::canny {

// A bit for each of 32 states that is `state`. That has one bit set, which a multiply lifts to the
// top of its byte.
template <u8 state>
__device__ u32 pixels_that_are(const Vectors<2>& states) {
  constexpr u32 each_byte = 0x01010101;
  constexpr u32 top_bit = 0x80;
  const auto lifted = [&](int i) {
    return (states.words[i] & state * each_byte) * (top_bit / state);
  };
  u32 bits = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) bits |= gather_top_bits(lifted(2 * i), lifted(2 * i + 1)) << (8 * i);
  return bits;
}

// This lane's row of a tile.
__device__ inline void store_row(const StateTiles& to, TilePlace tile, u32 strong_bits,
                                 u32 weak_bits) {
  const int x = tile.column * tile_side;
  const int y = tile.row * tile_side + thread_column();
  to.states_at(x, y) = __byte_perm(strong_bits, weak_bits, low_halves);
  to.states_at(x + vector_bytes, y) = __byte_perm(strong_bits, weak_bits, high_halves);
}

// A warp packs its tile, and a lane a row.
__device__ inline void pack_tile(Plane<const u8> states, const StateTiles& to) {
  const TilePlace tile = to.tiles.of_warp<false>();
  const int x = tile.column * tile_side;
  const int y = tile.row * tile_side + thread_column();
  if (!states.contains(x, y)) return;
  const Vectors<2> row = load_vectors<2>(&states(x, y), states.width - x);
  store_row(to, tile, pixels_that_are<strong>(row), pixels_that_are<weak>(row));
}

}  // namespace kernelscope::detail::canny

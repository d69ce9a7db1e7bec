// Turning a block's tiles of bits into bytes of 0 or 255, row by row.
#pragma once

#include "gpu/device/bit_tiles.cuh"
#include "gpu/device/warp_rows.cuh"

namespace kernelscope::detail {

constexpr int tiles_per_block = 8;

// A block's pixels, a bit each. The spare word keeps a tile's rows in different banks.
using BlockBits = u32[tile_side][tiles_per_block + 1];

// Sixteen bits as 16 bytes of 0 or 255. One multiply lays four copies of four bits 7 apart, which
// puts a different bit at the foot of each byte:
//
//   .......dcba...dcba...dcba...dcba
//   .......d.......c.......b.......a
__device__ inline uint4 bits_to_bytes(u32 bits) {
  constexpr u32 four_copies = 1 | 1 << 7 | 1 << 14 | 1 << 21;
  constexpr u32 byte_feet = 0x01010101;
  const auto word = [bits](int first) {
    return ((bits >> first & 0xf) * four_copies & byte_feet) * 0xff;
  };
  return {word(0), word(4), word(8), word(12)};
}

// Sixteen lanes write a row: a vector each from its first aligned byte, and its ends by bytes.
__device__ inline void paint_ragged_row(const u32* bits, u8* to, int length) {
  const auto from = [bits](u32 x) { return __funnelshift_r(bits[x / 32], bits[x / 32 + 1], x); };
  const int i = thread_column() % vector_bytes;
  const int head = min(-misalignment(to) & (vector_bytes - 1), length);
  const int x = head + i * vector_bytes;
  if (x + vector_bytes <= length) reinterpret_cast<uint4&>(to[x]) = bits_to_bytes(from(x));

  const int tail = length - (length - head) % vector_bytes;
  if (i < head) to[i] = (from(i) & 1) * 255;
  if (tail + i < length) to[tail + i] = (from(tail + i) & 1) * 255;
}

// The whole block calls it, each warp once it has left its tile in `bits`.
template <bool batched>
__device__ void paint_block(const BlockBits& bits, Plane<u8> output) {
  const SideBySide batch = SideBySide::of<batched>(output, tile_side);
  const int first_tile = block_column() * tiles_per_block;
  const int half_tile = thread_column() % vector_bytes;
  const auto [column, image] = batch.at(first_tile + half_tile / 2);
  const int x = column * tile_side + half_tile % 2 * vector_bytes;
  const bool is_whole =
      has_whole_vectors(output, batch, first_tile * tile_side, tiles_per_block * tile_side);
  __syncthreads();
#pragma unroll
  for (int first = 0; first < tile_side; first += tile_side / 2) {
    const int row = first + thread_rank() / vector_bytes;
    const int y = block_row() * tile_side + row;
    if (y >= output.height) return;
    if (!is_whole) {
      batch.each_part(batch.at(first_tile), tiles_per_block, [&](auto part, int offset) {
        const int left = part.unit * tile_side;
        paint_ragged_row(bits[row] + offset, &output.image(part.image)(left, y),
                         min(output.width - left, (tiles_per_block - offset) * tile_side));
      });
    } else if (x < output.width) {
      reinterpret_cast<uint4&>(output.image(image)(x, y)) =
          bits_to_bytes(reinterpret_cast<const u16*>(bits[row])[half_tile]);
    }
  }
}

}  // namespace kernelscope::detail

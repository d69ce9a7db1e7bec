// A block takes one row, and works out its rises from the columns' bits into shared memory.
#pragma once

#include "gpu/nearest/column_bits.cuh"

namespace kernelscope::detail::nearest {

// A column's parabola at x is lift - 2 x c + x^2. The last term is the same for every column, so
// comparing them takes one multiply-add each. The bias keeps what is compared from going below 0.
struct HeldRow {
  static constexpr u32 bias = 1U << 30;

  [[nodiscard]] __device__ u32 squared_rise(int c) const { return lifts[c] - c * c - bias; }
  __device__ static u32 key(u32 lift, int c, int x) { return lift - 2 * x * c; }
  __device__ static u32 square_of(u32 key, int x) { return key + x * x - bias; }

  u32* lifts;  // c^2 + rise^2 + bias, up to the bits' stride
  int width;
};

// A row that is too wide for shared memory is held in global memory, at its block's own place.
struct RowHolder {
  static constexpr int widest_shared = 10'240;

  explicit RowHolder(Arena& arena)
      : bits(arena),
        wide_lifts(
            arena.take<u32>(is_wide() ? std::size_t{1} * bits.stride * arena.image.height : 0)) {}

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_wide() const { return bits.stride > widest_shared; }

  // A block for each row of one image. `more_shared` bytes follow the row.
  [[nodiscard]] Grid grid(const Context& context, std::size_t more_shared = 0) const {
    // A narrow row has no work for more warps.
    const BlockShape block{warp_size,
                           std::min(context.block.height, divide_up(bits.stride, 4 * warp_size))};
    const Grid rows = tile_grid(context.image, block, {bits.stride, 1});
    return starting_early(
        with_shared(rows, (is_wide() ? 0 : bits.stride * sizeof(u32)) + more_shared));
  }

  // The whole block calls it. A thread takes four columns at a time.
  template <bool wide>
  [[nodiscard]] __device__ HeldRow hold(int image, int y, int width) const {
    u32* const lifts =
        wide ? wide_lifts + std::size_t{1} * block_row() * bits.stride : dynamic_shared<u32>();
    const std::size_t start = bits.index(image, 0, y / word_rows);
    const int row = y % word_rows;
#pragma unroll 2
    for (int x = 4 * thread_rank(); x < bits.stride; x += 4 * block_threads()) {
      const uint4 words = *reinterpret_cast<const uint4*>(bits.words + start + x);
      const uint4 reaches = *reinterpret_cast<const uint4*>(bits.reaches + start + x);
      const auto lift = [&](int c, u32 word, u32 reach) {
        const u32 rise = ColumnBits::rise_in(word, reach, row);
        return c * c + rise * rise + HeldRow::bias;
      };
      *reinterpret_cast<uint4*>(lifts + x) = {
          lift(x, words.x, reaches.x), lift(x + 1, words.y, reaches.y),
          lift(x + 2, words.z, reaches.z), lift(x + 3, words.w, reaches.w)};
    }
    __syncthreads();
    return {lifts, width};
  }

  ColumnBits bits;
  u32* wide_lifts;
};

}  // namespace kernelscope::detail::nearest

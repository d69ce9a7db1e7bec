// Blur, with wide loads and stores.
//
// The two passes of `separable`, but the tile holds words and a thread owns four pixels. They share
// every address, border test and barrier, which were most of the work, and their windows overlap,
// so a column sum is read once for all four. It loses on rows that do not start on a word, which
// go by bytes.
#include "gpu/blur/radius.hpp"
#include "gpu/device/tile.cuh"
#include "gpu/device/words.cuh"

namespace kernelscope::detail::blur {
namespace {

// Of one word's columns, aligned so that they move in one instruction.
struct alignas(8) ColumnSums {
  u16 at[word_pixels];
};

template <int radius>
__device__ ColumnSums sum_columns(const Tile<u32>& tile, int column, const Taps& taps) {
  u32 sums[word_pixels] = {};
#pragma unroll
  for (int j = -radius; j <= radius; ++j) {
    const u32 word = tile(column, thread_row() + j);
    for (int i = 0; i < word_pixels; ++i) sums[i] += taps.weights[radius + j] * pixel_of(word, i);
  }
  ColumnSums narrow;
  for (int i = 0; i < word_pixels; ++i) narrow.at[i] = static_cast<u16>(sums[i]);
  return narrow;
}

template <int radius>
__device__ u32 sum_along_row(const ColumnSums* own, const Taps& taps) {
  constexpr int halo = words_for(radius);
  ColumnSums line[2 * halo + 1];
  for (int i = -halo; i <= halo; ++i) line[halo + i] = own[i];
  return word_from([&](int pixel) {
    u32 sum = 0;
#pragma unroll
    for (int i = -radius; i <= radius; ++i) {
      const int column = halo * word_pixels + pixel + i;
      sum += taps.weights[radius + i] * line[column / word_pixels].at[column % word_pixels];
    }
    return round_sum(sum);
  });
}

template <int radius>
__global__ void __launch_bounds__(1024) two_passes(const __grid_constant__ Job job) {
  constexpr int halo = words_for(radius);
  const int sums_width = block_width() + 2 * halo;
  ColumnSums* const sums = dynamic_shared<ColumnSums>();
  const Tile<u32> tile{reinterpret_cast<u32*>(sums + sums_width * block_height()), halo, radius};
  tile.fill([&](int word, int y) -> u32 {
    // Nothing this far out is read, and reflecting it would fold many times.
    if (word * word_pixels >= job.gray.width + radius || y >= job.gray.height + radius) return 0;
    return load_word<reflect>(job.gray, word * word_pixels, reflect(y, job.gray.height));
  });

  ColumnSums* const own_row = sums + thread_row() * sums_width + halo;
#pragma unroll 1
  for (int column = thread_column() - halo; column < block_width() + halo;
       column += block_width()) {
    own_row[column] = sum_columns<radius>(tile, column, job.taps);
  }
  __syncthreads();

  const int x = grid_column() * word_pixels;
  if (!job.gray.contains(x, grid_row())) return;
  store_word(job.blurred, x, grid_row(),
             sum_along_row<radius>(own_row + thread_column(), job.taps));
}

void run(const Job& job, const Context& context) {
  with_fixed_radius(job, [&](auto radius, const Job& fixed) {
    const BlockShape block = context.block;
    const int halo = words_for(radius);
    const std::size_t bytes = sizeof(ColumnSums) * (block.width + 2 * halo) * block.height +
                              Tile<u32>::bytes(block, halo, radius);
    context.launch("two passes", two_passes<radius()>,
                   with_shared(context.grid({word_pixels, 1}), bytes), fixed);
  });
}

}  // namespace

Rung wide() {
  return {{.summary = "Four pixels a thread, as whole words: they share addresses and barriers.",
           .stages = {"two passes"},
           // The tile of a narrower or a wider block can outgrow shared memory.
           .blocks = {.preferred = {32, 8}, .width_step = 4, .max_width = 256},
           .drawback = "A small image gives it few threads, and unaligned rows go by bytes."},
          run};
}

}  // namespace kernelscope::detail::blur

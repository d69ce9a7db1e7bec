// Blur, as two 1D passes.
//
// A Gaussian is the product of a column and a row, so the block sums down each column of its tile
// once, and its threads then share those sums: 2 x size taps a pixel instead of size x size. The
// column sums are kept whole, in 16 bits, so the result is the same to the bit. The second barrier
// and the halo's sums cost more than that saves at size 5; it wins at larger sizes.
#include "gpu/blur/radius.hpp"
#include "gpu/device/tile.cuh"

namespace kernelscope::detail::blur {
namespace {

template <int radius>
__global__ void __launch_bounds__(1024) two_passes(const __grid_constant__ Job job) {
  const int sums_width = block_width() + 2 * radius;
  u16* const column_sums = dynamic_shared<u16>() + thread_row() * sums_width + radius;
  const Tile<u8> tile{dynamic_shared<u8>() + sizeof(u16) * sums_width * block_height(), radius};
  tile.fill([&](int x, int y) { return reflected_pixel(job.gray, x, y, radius); });

#pragma unroll 1
  for (int column = thread_column() - radius; column < block_width() + radius;
       column += block_width()) {
    u32 sum = 0;
#pragma unroll
    for (int j = -radius; j <= radius; ++j) {
      sum += job.taps.weights[radius + j] * tile(column, thread_row() + j);
    }
    column_sums[column] = static_cast<u16>(sum);
  }
  __syncthreads();
  if (!job.gray.contains(grid_column(), grid_row())) return;

  u32 sum = 0;
#pragma unroll
  for (int i = -radius; i <= radius; ++i) {
    sum += job.taps.weights[radius + i] * column_sums[thread_column() + i];
  }
  job.blurred(grid_column(), grid_row()) = round_sum(sum);
}

void run(const Job& job, const Context& context) {
  with_fixed_radius(job, [&](auto radius, const Job& fixed) {
    const BlockShape block = context.block;
    const std::size_t sums_bytes = sizeof(u16) * (block.width + 2 * radius) * block.height;
    context.launch("two passes", two_passes<radius()>,
                   with_shared(context.grid(), sums_bytes + Tile<u8>::bytes(block, radius)), fixed);
  });
}

}  // namespace

Rung separable() {
  return {
      {.summary = "Down the columns, then along the rows: 2 x size taps, not size x size.",
       .stages = {"two passes"},
       // A narrower block can be so tall that its tile outgrows shared memory.
       .blocks = {.preferred = {32, 8}, .width_step = 4},
       .drawback = "At small sizes, a second barrier and the halo's sums outweigh the taps saved."},
      run};
}

}  // namespace kernelscope::detail::blur

// Morph, with a square as two 1D passes.
//
// The greatest under a square is the greatest of its rows' greatest. The block finds that once for
// each row of its tile, and a thread then reads a column of those: 2 x size loads a pixel instead
// of size x size. A disc's rows differ in length, so it goes as in `shared_tile`.
#include "gpu/morph/tile_rows.cuh"

namespace kernelscope::detail::morph {
namespace {

// The whole block calls it.
__device__ int greatest_under_square(const Tile<u8>& tile, int radius) {
  const Tile<u8> rows{tile.values + tile.size(), 0, radius};
#pragma unroll 1
  for (int row = thread_row() - radius; row < block_height() + radius; row += block_height())
    rows(thread_column(), row) = greatest_along(&tile(thread_column(), row), radius);
  __syncthreads();
  int most = rows.near(0, 0);
#pragma unroll 1
  for (int dy = 1; dy <= radius; ++dy) most = max(most, max(rows.near(0, -dy), rows.near(0, dy)));
  return most;
}

__global__ void two_passes(const __grid_constant__ Pass<u8> pass) {
  const Tile<u8> tile = filled_tile(pass);
  const int most = is_square(pass.element) ? greatest_under_square(tile, pass.element.radius)
                                           : greatest_under(pass.element, tile);
  if (pass.to.contains(grid_column(), grid_row()))
    pass.to(grid_column(), grid_row()) = most ^ inversion_for(pass);
}

void run(const JobOf<u8>& job, const Context& context) {
  const int radius = job.element.radius;
  const std::size_t bytes =
      Tile<u8>::bytes(context.block, radius) + Tile<u8>::bytes(context.block, 0, radius);
  job.each_pass(context.scratch<Between<u8>>(), [&](const Pass<u8>& pass) {
    context.launch(pass.stage(), two_passes, moving(with_shared(context.grid(), bytes), 2), pass);
  });
}

}  // namespace

Rung separable() {
  return {
      {.summary = "A square's rows first, then a column of those: 2 x size loads, not size x size.",
       .stages = {"erode", "dilate"},
       // The tiles of a narrower or a wider block can outgrow shared memory.
       .blocks = {.preferred = {32, 8}, .width_step = 4, .max_width = 256},
       .drawback = "A disc gains nothing, and a small square does not repay a second barrier."},
      run,
      reserve<Between<u8>>};
}

}  // namespace kernelscope::detail::morph

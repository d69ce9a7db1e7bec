// Sobel, from a tile in shared memory.
//
// The block loads each pixel once, by strided loads, instead of eight times. This is the textbook
// step, and for a 3x3 window it loses: the L1 cache already served the repeats, and now every
// warp also pays for the halo, and waits at a barrier for the slowest load in its block.
#include "gpu/device/tile.cuh"
#include "gpu/sobel/fast_length.cuh"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

__global__ void magnitude(Job job) {
  const Tile<u8> tile{dynamic_shared<u8>(), 1};
  tile.fill([&](int x, int y) { return reflected_pixel(job.gray, x, y, 1); });
  if (!job.gray.contains(grid_column(), grid_row())) return;
  job.magnitude(grid_column(), grid_row()) =
      fast_length(gradient([&](int i, int j) { return tile.near(i, j); }));
}

void run(const Job& job, const Context& context) {
  context.launch("magnitude", magnitude,
                 with_shared(context.grid(), Tile<u8>::bytes(context.block, 1)), job);
}

}  // namespace

Rung shared_tile() {
  return {{.summary = "A shared tile loads each pixel once, but adds a halo and a barrier.",
           .stages = {"magnitude"},
           .blocks = {.preferred = {32, 8}},
           .drawback =
               "The L1 cache served the repeats already, and a tile adds a halo and a barrier."},
          run};
}

}  // namespace kernelscope::detail::sobel

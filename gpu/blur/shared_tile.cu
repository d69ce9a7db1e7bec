// Blur, from a tile in shared memory.
//
// The block loads its pixels and their halo once, and settles the border while it does. With the
// radius fixed at compile time the window unrolls, and each tap is an operand read straight from
// constant memory. The taps get there as a kernel argument: a global __constant__ array would be
// shared by every stream, and two blurs at once would race on it.
#include "gpu/blur/radius.hpp"
#include "gpu/device/tile.cuh"

namespace kernelscope::detail::blur {
namespace {

template <int radius>
__global__ void __launch_bounds__(1024) window(const __grid_constant__ Job job) {
  const Tile<u8> tile{dynamic_shared<u8>(), radius};
  tile.fill([&](int x, int y) { return reflected_pixel(job.gray, x, y, radius); });
  if (!job.gray.contains(grid_column(), grid_row())) return;

  u32 sum = 0;
#pragma unroll(radius <= 4 ? 2 * radius + 1 : 1)
  for (int j = -radius; j <= radius; ++j) {
    u32 row_sum = 0;
#pragma unroll
    for (int i = -radius; i <= radius; ++i)
      row_sum += job.taps.weights[radius + i] * tile.near(i, j);
    sum += job.taps.weights[radius + j] * row_sum;
  }
  job.blurred(grid_column(), grid_row()) = round_sum(sum);
}

void run(const Job& job, const Context& context) {
  with_fixed_radius(job, [&](auto radius, const Job& fixed) {
    context.launch("window", window<radius()>,
                   with_shared(context.grid(), Tile<u8>::bytes(context.block, radius)), fixed);
  });
}

}  // namespace

Rung shared_tile() {
  return {{.summary = "A shared tile with its halo and an unrolled window: no border work a tap.",
           .stages = {"window"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "A small window saves less than the tile's halo and barrier cost."},
          run};
}

}  // namespace kernelscope::detail::blur

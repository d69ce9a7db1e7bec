// Morph, from a tile in shared memory.
//
// `naive` spends most of its instructions on working out an address, and on testing it against the
// image's sides, for every pixel under the element. The block does both once as it fills its tile,
// and each of those pixels then takes a load and a maximum. There are still as many of them.
#include "gpu/morph/tile_rows.cuh"

namespace kernelscope::detail::morph {
namespace {

__global__ void from_tile(const __grid_constant__ Pass<u8> pass) {
  const Tile<u8> tile = filled_tile(pass);
  if (!pass.to.contains(grid_column(), grid_row())) return;
  pass.to(grid_column(), grid_row()) = greatest_under(pass.element, tile) ^ inversion_for(pass);
}

void run(const JobOf<u8>& job, const Context& context) {
  const std::size_t bytes = Tile<u8>::bytes(context.block, job.element.radius);
  job.each_pass(context.scratch<Between<u8>>(), [&](const Pass<u8>& pass) {
    context.launch(pass.stage(), from_tile, moving(with_shared(context.grid(), bytes), 2), pass);
  });
}

}  // namespace

Rung shared_tile() {
  return {{.summary = "A tile in shared memory: addresses and borders are worked out once a pixel.",
           .stages = {"erode", "dilate"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "Under the smallest element, filling the tile costs more than it saves."},
          run,
          reserve<Between<u8>>};
}

}  // namespace kernelscope::detail::morph

// Packs the states into bits, and hands them to link_tiles.cu and paint_tiles.cu.
#include "gpu/canny/linked_hysteresis.cuh"

#include "gpu/canny/pack_states.cuh"

namespace kernelscope::detail::canny {
namespace {

constexpr int tiles_per_block = 4;

__global__ void pack(Plane<const u8> states, TileScratch scratch) {
  wait_for_previous_kernel();
  make_every_node_a_root(scratch);
  pack_tile(states, scratch);
}

}  // namespace

void LinkedHysteresis::run(Plane<u8> edges, const Context& context) const {
  context.launch("pack", pack, tile_per_warp_grid(context, tiles_per_block), states, tiles);
  link_tiles(tiles, context);
  paint_tiles(edges, tiles, context);
}

}  // namespace kernelscope::detail::canny

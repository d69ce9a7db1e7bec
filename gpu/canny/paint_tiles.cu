// A warp floods its tile on from the ports that ended up anchored. Then the block turns its bits
// into bytes, row by row, so each pixel of the output is written once.
#include "gpu/canny/port_hysteresis.cuh"

#include "gpu/device/paint_bits.cuh"

namespace kernelscope::detail::canny {
namespace {

// Leaves the edges of this warp's tile in `bits`.
__device__ void settle_tile(TilePlace tile, const TileScratch& scratch, BlockBits& bits) {
  const LinkedTile& linked = scratch.linked[scratch.tiles.index(tile)];
  const int row = thread_column();
  const u32 edges = linked.edges[row];
  const u32 weak = linked.weak[row];
  Port port = linked.ports[0][row];
  const int turns = lanes_where(port.exists()) >> (warp_size - 1) != 0 ? ports_per_lane : 1;

  bits[row][thread_row()] = 0;
  __syncwarp();
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) {
    if (turn > 0) port = linked.ports[turn][row];
    if (port.exists() && scratch.forest.read_root(port.node(tile, scratch.tiles)) == anchor) {
      atomicOr(&bits[port.row()][thread_row()], port.pixel_bit());
    }
  }
  __syncwarp();
  bits[row][thread_row()] = edges | flood(bits[row][thread_row()], weak);
}

template <bool batched>
__global__ void __launch_bounds__(threads_in(tiles_per_block))
    paint(Plane<u8> edges, TileScratch scratch) {
  __shared__ BlockBits bits;
  const TilePlace tile = scratch.tiles.of_warp<batched>();
  wait_for_previous_kernel();
  if (scratch.tiles.contains(tile)) settle_tile(tile, scratch, bits);
  paint_block<batched>(bits, edges);
}

}  // namespace

void paint_tiles(Plane<u8> edges, const TileScratch& scratch, const Context& context) {
  context.launch("paint", context.images > 1 ? paint<true> : paint<false>,
                 moving(tile_per_warp_grid(context, tiles_per_block), 1), edges, scratch);
}

}  // namespace kernelscope::detail::canny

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
  Ports ports;
  for (int i = 0; i < ports_per_lane; ++i) ports.at[i] = linked.weak_ports[i][row];

  bits[row][thread_row()] = 0;
  __syncwarp();
#pragma unroll 1
  while (true) {
    Port port;
#pragma unroll
    for (Port& next : ports.at) {
      if (!port.exists()) {
        port = next;
        next = {};
      }
    }
    if (!port.exists()) break;
    if (scratch.forest.is_anchored(port.node(tile, scratch.tiles))) {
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

// A warp floods a 32x32 tile from its strong pixels, 32 rows an instruction. Then it records what
// the tile does to its ports (ports.cuh): those that the flood reached are joined to the anchor,
// and the others to each other where weak pixels connect them.
#include "gpu/canny/port_hysteresis.cuh"

namespace kernelscope::detail::canny {
namespace {

// Busy tiles lie together, and small blocks spread them over the multiprocessors.
constexpr int tiles_per_block = 4;

// For each port, the first of those that its weak pixels connect it to within the tile.
__device__ Ports group_leaders(const Ports& ports, u32 weak) {
  Ports waiting = ports;
  Ports leaders;
  while (true) {
    const Port leader{
        warp_min(min(waiting.at[0].bits, min(waiting.at[1].bits, waiting.at[2].bits)))};
    if (!leader.exists()) return leaders;
    const u32 group = flood(thread_column() == leader.row() ? leader.pixel_bit() : 0, weak);
#pragma unroll
    for (int i = 0; i < ports_per_lane; ++i) {
      if (ports.at[i].lies_in(group)) {
        leaders.at[i] = leader;
        waiting.at[i] = {};
      }
    }
  }
}

// Joins each port to its leader, or to the anchor if it has none.
__device__ void unite_ports(Ports ports, Ports leaders, TilePlace tile,
                            const TileScratch& scratch) {
  // Each turn takes the lane's first port that has work, so that the lanes' searches overlap.
#pragma unroll 1
  while (true) {
    Port port;
    Port leader;
#pragma unroll
    for (int i = 0; i < ports_per_lane; ++i) {
      if (!port.exists() && ports.at[i].bits != leaders.at[i].bits) {
        port = ports.at[i];
        leader = ports.at[i] = leaders.at[i];
      }
    }
    if (!port.exists()) return;
    scratch.forest.unite(port.node(tile, scratch.tiles),
                         leader.exists() ? leader.node(tile, scratch.tiles) : anchor,
                         AnchorFirst{});
  }
}

template <bool batched>
__global__ void __launch_bounds__(threads_in(tiles_per_block)) link(TileScratch scratch) {
  const TilePlace tile = scratch.tiles.of_warp<batched>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(tile)) return;
  const int row = thread_column();
  const Candidates found = load_candidates(tile, scratch);
  const u32 candidates = found.strong.own_row | found.weak.own_row;
  const u32 seeds = found.strong.own_row | (touched_from_outside(found.strong) & candidates);
  const u32 edges = flood(seeds, candidates);
  const u32 weak = candidates & ~edges;
  const Ports ports = find_ports(found.weak, found.strong);

  LinkedTile& linked = scratch.linked[scratch.tiles.index(tile)];
  linked.edges[row] = edges;
  linked.weak[row] = weak;
  Ports weak_ports;
#pragma unroll
  for (int i = 0; i < ports_per_lane; ++i) {
    if (ports.at[i].lies_in(weak)) weak_ports.at[i] = ports.at[i];
    linked.weak_ports[i][row] = weak_ports.at[i];
  }
  unite_ports(ports, group_leaders(weak_ports, weak), tile, scratch);
}

}  // namespace

void link_tiles(const TileScratch& scratch, const Context& context) {
  context.launch("link", context.images > 1 ? link<true> : link<false>,
                 tile_per_warp_grid(context, tiles_per_block), scratch);
}

}  // namespace kernelscope::detail::canny

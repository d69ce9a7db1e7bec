// A warp floods a 32x32 tile from its strong pixels, 32 rows an instruction. Then it records what
// the tile does to its ports (ports.cuh): those that the flood reached are joined to the anchor,
// and the others to each other where weak pixels connect them.
//
// That takes a flood for each group of ports. A small image would wait for its busiest tile, so
// there several warps share a tile's groups.
#include "gpu/canny/port_hysteresis.cuh"

#include <algorithm>

namespace kernelscope::detail::canny {
namespace {

// Busy tiles lie together, and small blocks spread them over the multiprocessors.
constexpr int tiles_per_block = 4;

// Warps on a tile, and on a multiprocessor, where they share.
constexpr int max_shares = 8;
constexpr int sharing_warps = 32;

// Gives the ports that weak pixels connect to one of `waiting` the first such as their leader.
__device__ Ports group_leaders(const Ports& ports, Ports waiting, Ports leaders, u32 weak) {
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

// Those that fall to this warp, when they are dealt out to its block.
__device__ Ports own_share(Ports ports) {
  u32 before = 0;
  for (Port& port : ports.at) {
    const u32 lanes = lanes_where(port.exists());
    if ((before + __popc(lanes & low_bits(thread_column()))) % blockDim.y != threadIdx.y) port = {};
    before += __popc(lanes);
  }
  return ports;
}

template <bool batched, bool shared>
__global__ void __launch_bounds__(threads_in(shared ? max_shares : tiles_per_block))
    link(TileScratch scratch) {
  const TilePlace tile =
      shared ? TilePlace{block_column(), block_row(), 0} : scratch.tiles.of_warp<batched>();
  shared ? wait_and_admit_next_kernel() : wait_for_previous_kernel();
  if (!scratch.tiles.contains(tile)) return;
  const int row = thread_column();
  const Candidates found = load_candidates(tile, scratch);
  const u32 candidates = found.strong.own_row | found.weak.own_row;
  const u32 seeds = found.strong.own_row | (touched_from_outside(found.strong) & candidates);
  const u32 edges = flood(seeds, candidates);
  const u32 weak = candidates & ~edges;
  const Ports ports = find_ports(found.weak, found.strong);

  Ports weak_ports;
#pragma unroll
  for (int i = 0; i < ports_per_lane; ++i) {
    if (ports.at[i].lies_in(weak)) weak_ports.at[i] = ports.at[i];
  }
  const bool is_first = !shared || thread_row() == 0;
  if (is_first) {
    LinkedTile& linked = scratch.linked[scratch.tiles.index(tile)];
    linked.edges[row] = edges;
    linked.weak[row] = weak;
    for (int i = 0; i < ports_per_lane; ++i) linked.weak_ports[i][row] = weak_ports.at[i];
  }
  // A port that leads itself is left alone, and only the first warp anchors those that lack one.
  const Ports leaders = group_leaders(weak_ports, shared ? own_share(weak_ports) : weak_ports,
                                      is_first ? weak_ports : ports, weak);
  unite_ports(ports, leaders, tile, scratch);
}

}  // namespace

void link_tiles(const TileScratch& scratch, const Context& context) {
  const int tiles = scratch.tiles.columns * scratch.tiles.bands;
  const int shares = std::min(context.multiprocessors * sharing_warps / tiles, max_shares);
  if (context.images == 1 && shares > 1) {
    const Grid grid = tile_grid(context.image, {warp_size, shares}, {tile_side, tile_side});
    return context.launch("link", link<false, true>, starting_early(grid), scratch);
  }
  context.launch("link", context.images > 1 ? link<true, false> : link<false, false>,
                 tile_per_warp_grid(context, tiles_per_block), scratch);
}

}  // namespace kernelscope::detail::canny

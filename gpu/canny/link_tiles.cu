// A warp floods a 32x32 tile from its strong pixels, 32 rows an instruction. Then it records what
// the tile does to its ports (ports.cuh): those that the flood reached are joined to the anchor,
// and the others to each other where weak pixels connect them.
//
// That takes a flood for each group of ports. A small image would wait for its busiest tile, so
// there more warps take the groups, while the first floods from the strong pixels.
#include "gpu/canny/port_hysteresis.cuh"

#include <algorithm>

namespace kernelscope::detail::canny {
namespace {

// Busy tiles lie together, and small blocks spread them over the multiprocessors.
constexpr int tiles_per_block = 4;

// Warps on a tile, and on a multiprocessor, where they share.
constexpr int least_shares = 4;
constexpr int max_shares = 12;
constexpr int sharing_warps = 32;

// Gives the ports that weak pixels connect to one of `waiting` the first such as their leader. The
// others lead themselves.
__device__ Ports group_leaders(const Ports& ports, Ports waiting, u32 weak) {
  Ports leaders = ports;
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
    const u32 node = port.node(tile, scratch.tiles);
    const u32 other = leader.exists() ? leader.node(tile, scratch.tiles) : anchor;
    if (node != other) scratch.forest.splice(node, other);
  }
}

__device__ Ports ports_in(Ports ports, u32 own_row) {
  for (Port& port : ports.at) {
    if (!port.lies_in(own_row)) port = {};
  }
  return ports;
}

// A lane's row of weak pixels, and its ports among them.
struct WeakPixels {
  u32 own_row;
  Ports ports;
};

// Floods from the strong pixels, and stores for `paint` what that reaches and what it leaves.
__device__ WeakPixels flood_tile(const Candidates& found, const Ports& ports, TilePlace tile,
                                 const TileScratch& scratch) {
  const u32 candidates = found.strong.own_row | found.weak.own_row;
  const u32 seeds = found.strong.own_row | (touched_from_outside(found.strong) & candidates);
  const u32 edges = flood(seeds, candidates);
  const WeakPixels rest{candidates & ~edges, ports_in(ports, candidates & ~edges)};
  const int row = thread_column();
  LinkedTile& linked = scratch.linked[scratch.tiles.index(tile)];
  linked.edges[row] = edges;
  linked.weak[row] = rest.own_row;
  for (int i = 0; i < ports_per_lane; ++i) linked.weak_ports[i][row] = rest.ports.at[i];
  return rest;
}

template <bool batched>
__global__ void __launch_bounds__(threads_in(tiles_per_block)) link(TileScratch scratch) {
  const TilePlace tile = scratch.tiles.of_warp<batched>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(tile)) return;
  const Candidates found = load_candidates(tile, scratch);
  const Ports ports = find_ports(found.weak, found.strong);
  const WeakPixels weak = flood_tile(found, ports, tile, scratch);
  unite_ports(ports, group_leaders(weak.ports, weak.ports, weak.own_row), tile, scratch);
}

// Those that fall to this warp, when they are dealt out to all but the first of its block.
__device__ Ports own_share(Ports ports) {
  u32 before = 0;
  for (Port& port : ports.at) {
    const u32 lanes = lanes_where(port.exists());
    const u32 rank = before + __popc(lanes & low_bits(thread_column()));
    if (rank % (blockDim.y - 1) + 1 != threadIdx.y) port = {};
    before += __popc(lanes);
  }
  return ports;
}

// A block a tile.
__global__ void __launch_bounds__(threads_in(max_shares)) link_together(TileScratch scratch) {
  auto* const all_weak = dynamic_shared<WeakPixels>();
  const TilePlace tile{block_column(), block_row(), 0};
  const bool is_first = any_lane(thread_row() == 0);  // a vote shows the compiler that lanes agree
  wait_and_admit_next_kernel();
  if (!scratch.tiles.contains(tile)) return;
  Candidates found{};
  Ports ports;
  if (is_first) {
    found = load_candidates(tile, scratch);
    ports = find_ports(found.weak, found.strong);
    all_weak[thread_column()] = {found.weak.own_row, ports_in(ports, found.weak.own_row)};
  }
  __syncthreads();
  Ports leaders;
  if (is_first) {
    leaders = flood_tile(found, ports, tile, scratch).ports;
  } else {
    const WeakPixels weak = all_weak[thread_column()];
    ports = weak.ports;
    leaders = group_leaders(ports, own_share(ports), weak.own_row);
  }
  unite_ports(ports, leaders, tile, scratch);
}

}  // namespace

void link_tiles(const TileScratch& scratch, const Context& context) {
  const int tiles = scratch.tiles.columns * scratch.tiles.bands;
  const int shares = std::min(context.multiprocessors * sharing_warps / tiles, max_shares);
  if (context.images == 1 && shares >= least_shares) {
    const Grid grid = tile_grid(context.image, {warp_size, shares}, {tile_side, tile_side});
    return context.launch("link", link_together,
                          starting_early(with_shared(grid, tile_side * sizeof(WeakPixels))),
                          scratch);
  }
  context.launch("link", context.images > 1 ? link<true> : link<false>,
                 tile_per_warp_grid(context, tiles_per_block), scratch);
}

}  // namespace kernelscope::detail::canny

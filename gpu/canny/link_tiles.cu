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
template <int count>
__device__ Ports<count> group_leaders(const Ports<count>& ports, Ports<count> waiting, u32 weak) {
  Ports<count> leaders = ports;
  while (true) {
    Port leader;
    for (const Port port : waiting.at) leader.bits = min(leader.bits, port.bits);
    leader.bits = warp_min(leader.bits);
    if (!leader.exists()) return leaders;
    const u32 group = flood(leader.own_row(), weak);
#pragma unroll
    for (int i = 0; i < count; ++i) {
      if (ports.at[i].lies_in(group)) {
        leaders.at[i] = leader;
        waiting.at[i] = {};
      }
    }
  }
}

template <int count>
__device__ Ports<count> group_leaders(const Ports<count>& ports, u32 weak) {
  return group_leaders(ports, ports, weak);
}

// The usual tile has at most a port a lane, so a bit for each lane says which still wait. The last
// one has no other left to find.
__device__ Ports<1> group_leaders(const Ports<1>& ports, u32 weak) {
  const Port own = ports.at[0];
  Port leader = own;
  for (u32 waiting = lanes_where(own.exists()); (waiting & (waiting - 1)) != 0;) {
    const Port first{__shfl_sync(all_lanes, own.bits, lowest_bit(waiting))};
    const bool follows = own.lies_in(flood(first.own_row(), weak));
    if (follows) leader = first;
    waiting &= ~lanes_where(follows);
  }
  return {leader};
}

// Joins each port to its leader, or to the anchor if it has none.
template <int count>
__device__ void unite_ports(const Ports<count>& ports, const Ports<count>& leaders, TilePlace tile,
                            const TileScratch& scratch) {
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const Port leader = leaders.at[i];
    const u32 node = ports.at[i].node(tile, scratch.tiles);
    const u32 other = leader.exists() ? leader.node(tile, scratch.tiles) : anchor;
    if (ports.at[i].exists() && node != other) scratch.forest.splice(node, other);
  }
}

template <int count>
__device__ Ports<count> ports_in(Ports<count> ports, u32 own_row) {
  for (Port& port : ports.at) {
    if (!port.lies_in(own_row)) port = {};
  }
  return ports;
}

// Floods from the strong pixels, and stores for `paint` what that reaches and what it leaves.
// Returns this lane's row of what it leaves.
__device__ u32 flood_tile(const Candidates& found, LinkedTile& linked) {
  const u32 candidates = found.strong.own_row | found.weak.own_row;
  const u32 seeds = found.strong.own_row | (touched_from_outside(found.strong) & candidates);
  const u32 edges = flood(seeds, candidates);
  linked.edges[thread_column()] = edges;
  linked.weak[thread_column()] = candidates & ~edges;
  return candidates & ~edges;
}

// `paint` needs only those in `wanted`, but a long list must be stored whole to show that it is
// long.
template <int count>
__device__ void store_ports(const Ports<count>& ports, const Ports<count>& wanted,
                            LinkedTile& linked) {
  for (int i = 0; i < count; ++i)
    linked.ports[i][thread_column()] = (count > 1 ? ports : wanted).at[i];
}

template <bool batched>
__global__ void __launch_bounds__(threads_in(tiles_per_block)) link(TileScratch scratch) {
  __shared__ PortList lists[tiles_per_block];
  const TilePlace tile = scratch.tiles.of_warp<batched>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(tile)) return;
  LinkedTile& linked = scratch.linked[scratch.tiles.index(tile)];
  const Candidates found = load_candidates(tile, scratch);
  if (!any_lane((found.strong.own_row | found.weak.own_row) != 0)) {
    linked.edges[thread_column()] = linked.weak[thread_column()] = 0;
    return store_ports<1>({}, {}, linked);
  }
  PortList& list = lists[thread_row()];
  const int count = list.fill(find_ports(found.weak, found.strong));
  const u32 weak = flood_tile(found, linked);
  list.deal(count, [&](const auto ports) {
    const auto waiting = ports_in(ports, weak);
    store_ports(ports, waiting, linked);
    unite_ports(ports, group_leaders(waiting, weak), tile, scratch);
  });
}

// Those that fall to this warp, when they are dealt out to all but the first of its block.
template <int count>
__device__ Ports<count> own_share(Ports<count> ports) {
  for (Port& port : ports.at) {
    if (threadIdx.x % (blockDim.y - 1) + 1 != threadIdx.y) port = {};
  }
  return ports;
}

struct SharedTile {
  u32 weak[tile_side];
  PortList list;
  int count;
};

// A block a tile.
__global__ void __launch_bounds__(threads_in(max_shares)) link_together(TileScratch scratch) {
  __shared__ SharedTile shared;
  const TilePlace tile{block_column(), block_row(), 0};
  const bool is_first = any_lane(thread_row() == 0);  // a vote shows the compiler that lanes agree
  wait_and_admit_next_kernel();
  if (!scratch.tiles.contains(tile)) return;
  LinkedTile& linked = scratch.linked[scratch.tiles.index(tile)];
  Candidates found{};
  if (is_first) {
    found = load_candidates(tile, scratch);
    shared.weak[thread_column()] = found.weak.own_row;
    const int count = shared.list.fill(find_ports(found.weak, found.strong));
    if (thread_column() == 0) shared.count = count;
  }
  __syncthreads();
  const u32 weak = is_first ? flood_tile(found, linked) : shared.weak[thread_column()];
  shared.list.deal(shared.count, [&](auto ports) {
    auto leaders = ports_in(ports, weak);
    if (is_first) {
      store_ports(ports, leaders, linked);
    } else {
      ports = leaders;
      leaders = group_leaders(ports, own_share(ports), weak);
    }
    unite_ports(ports, leaders, tile, scratch);
  });
}

}  // namespace

void link_tiles(const TileScratch& scratch, const Context& context) {
  const int tiles = scratch.tiles.columns * scratch.tiles.rows;
  const int shares = std::min(context.multiprocessors * sharing_warps / tiles, max_shares);
  if (context.images == 1 && shares >= least_shares) {
    const Grid grid = tile_grid(context.image, {warp_size, shares}, {tile_side, tile_side});
    return context.launch("link", link_together, starting_early(grid), scratch);
  }
  context.launch("link", context.images > 1 ? link<true> : link<false>,
                 tile_per_warp_grid(context, tiles_per_block), scratch);
}

}  // namespace kernelscope::detail::canny

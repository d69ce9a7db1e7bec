// Watershed, by tiles, with all its rounds in one kernel.
//
// A warp follows a tile's pixels uphill in shared memory, and lists its saddles on the way. From
// then on the nodes are a few fragments of each tile, and the pixels are not read until they are
// written. The rounds end on the GPU, so nothing waits for the host.
#include "gpu/device/vectors.cuh"
#include "gpu/watershed/fragments.cuh"

namespace kernelscope::detail::watershed {
namespace {

constexpr int merging_threads = 512;

__global__ void __launch_bounds__(merging_threads) merge(Fragments state) {
  wait_and_admit_next_kernel();
  const u32 passes = state.pass_count();
  const u32 shares = min((passes + merging_threads - 1) / merging_threads, gridDim.x);
  if (blockIdx.x >= shares) return;
  state.rounds->run(shares, [&](u32 phase, u32 share) {
    const bool joins = phase % 2 == 1;
    bool goes_on = joins;
    for (u32 i = share * merging_threads + threadIdx.x; i < passes; i += shares * merging_threads) {
      if (joins) {
        state.groups.join_listed(state.passes[i]);
      } else {
        goes_on |= state.groups.offer_listed(state.passes[i]);
      }
    }
    return goes_on;
  });
}

// Every node has marked its first pixel. Each that is no root takes away one mark of its group's,
// and never the earliest.
__global__ void keep_firsts(Fragments state) {
  wait_and_admit_next_kernel();
  const u32 nodes = state.node_count();
  for (u32 node = grid_column(); node < nodes; node += gridDim.x * blockDim.x) {
    u32 later = *const_cast<volatile u32*>(state.groups.firsts + node);
    const u32 root = state.targets[node] = state.groups.forest.find(node);
    if (root == node) continue;
    u32* const first = state.groups.firsts + root;
    if (later < *const_cast<volatile u32*>(first)) later = max(atomicMin(first, later), later);
    atomicAnd(&state.marks_at(later), ~(1U << later % warp_size));
  }
}

using TileLabels = u32[most_fragments + 1];

// A lane takes four pixels of every fourth row. The background's squares are 0 already.
__global__ void __launch_bounds__(threads_in(most_warps)) write_tiles(Job job, Fragments state) {
  const Fragments::Place place = state.own_place();
  const Plane<u32> labels = job.labels.image(place.image);
  wait_for_previous_kernel();
  if (place.top >= labels.height) return;
  if (place.tile == 0 && thread_column() == 0) *state.counts = 0;
  const Fragments::Tile tile = state.tiles[place.tile];
  if (tile.rows == 0) return;

  const auto* const own =
      reinterpret_cast<const uint2*>(state.numbers + place.tile * tile_pixels) + thread_column();
  uint2 numbers[tile_side / 4] = {};
#pragma unroll
  for (int i = 0; i < tile_side / 4; ++i) {
    if ((tile.rows >> (4 * i + thread_column() / 8) & 1U) != 0) numbers[i] = own[i * warp_size];
  }
  u32* const table = dynamic_shared<TileLabels>()[thread_row()];
  if (thread_column() == 0) table[0] = 0;
  for (u32 i = thread_column(); i < tile.nodes; i += warp_size) {
    const u32 spot = state.groups.firsts[state.targets[tile.first_node + i]];
    const u32 row_length = state.across * tile_side;
    table[i + 1] = state.marks.number_of(static_cast<int>(spot % row_length), spot / row_length);
  }
  __syncwarp();

  const int x = place.left + 4 * (thread_column() % 8);
#pragma unroll
  for (int i = 0; i < tile_side / 4; ++i) {
    const auto [first, second] = numbers[i];
    // Two lanes fill a sector, and one that is written whole need not be read.
    const u32 either = first | second;
    if ((either | __shfl_xor_sync(all_lanes, either, 1)) == 0) continue;
    store_pixels(
        {{table[first & 0xffff], table[first >> 16], table[second & 0xffff], table[second >> 16]}},
        &labels(x, place.top + 4 * i + thread_column() / 8), labels.width - x);
  }
}

void run(const Job& job, const Context& context) {
  const auto state = context.scratch<Fragments>();
  state.find(job, context);
  context.launch("merge", merge, state.list_grid(context, merging_threads), state);
  context.launch("firsts", keep_firsts, state.list_grid(context, 256), state);
  state.marks.count(job.counts, context);
  context.launch("write", write_tiles, state.tile_grid(context, sizeof(TileLabels)), job, state);
}

}  // namespace

Rung tuned() {
  return {{.summary = "Warps climb their tiles in shared memory, and one kernel runs every round.",
           .stages = {"pack", "near", "far", "basins", "stitch", "merge", "firsts", "count roots",
                      "sum rows", "write"},
           .blocks = stacked_warps(2, most_warps),
           .drawback = "A small image gives it few warps, as each takes a whole tile."},
          run,
          reserve<Fragments>};
}

}  // namespace kernelscope::detail::watershed

// Canny, with hysteresis on bit planes.
//
// A pixel's state is two bits, so a warp holds a 32x32 tile in registers, a row in each lane. A few
// shifts and shuffles then grow all 1,024 pixels by a step, where `fused` takes a thread for each
// and two barriers. An edge still crosses only one tile a launch, and the host waits after each:
// on a small image those waits are nearly all the time, and packing is one launch more.
#include <utility>

#include "gpu/canny/classify_tiles.hpp"
#include "gpu/canny/pack_states.cuh"

namespace kernelscope::detail::canny {
namespace {

constexpr int tiles_per_block = 4;

struct Scratch {
  explicit Scratch(Arena& arena)
      : changed(arena.take_zeros<u32>(1)),
        states(arena.take_plane<u8>()),
        packed(arena),
        spare(arena) {}

  u32* changed;
  Plane<u8> states;
  StateTiles packed;
  StateTiles spare;
};

__global__ void pack(Plane<const u8> states, StateTiles to) {
  wait_for_previous_kernel();
  pack_tile(states, to);
}

// It reads one buffer and writes the other, so no tile sees its neighbour change.
__global__ void flood_tiles(StateTiles from, StateTiles to, u32* changed) {
  const TilePlace tile = from.tiles.of_warp<false>();
  wait_for_previous_kernel();
  if (!from.tiles.contains(tile)) return;
  const Candidates found = load_candidates(tile, from);
  const u32 candidates = found.strong.own_row | found.weak.own_row;
  const bool on_rim = thread_column() == 0 || thread_column() == tile_side - 1;
  const u32 touched = touched_from_outside(found.strong) | (on_rim ? found.strong.diagonal : 0);

  const u32 edges = flood(found.strong.own_row | (touched & candidates), candidates);
  store_row(to, tile, edges, candidates & ~edges);
  if (any_lane(edges != found.strong.own_row) && thread_column() == 0) atomicOr(changed, 1);
}

__global__ void finish(StateTiles settled, Plane<u8> edges) {
  const int x = grid_column();
  const int y = grid_row();
  if (!edges.contains(x, y)) return;
  edges(x, y) = (settled.states_at(x, y) >> x % vector_bytes & 1) != 0 ? 255 : 0;
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  const Grid tiles = tile_per_warp_grid(context, tiles_per_block);
  StateTiles current = scratch.packed;
  StateTiles next = scratch.spare;
  classify_tiles({job.gray, scratch.states, job.thresholds}, context);
  context.launch("pack", pack, tiles, scratch.states, current);
  do {
    context.launch("hysteresis", flood_tiles, tiles, current, next, scratch.changed);
    std::swap(current, next);
  } while (context.take_flag(scratch.changed));
  context.launch("finish", finish, context.grid(), current, job.edges);
}

}  // namespace

Rung bit_planes() {
  return {{.summary = "Two bits a pixel: a warp floods a whole 32x32 tile in its registers.",
           .stages = {"classify", "pack", "hysteresis", "finish"},
           .blocks = {.preferred = {32, 16}},
           .synchronises = true,
           .drawback = "Packing is one launch more, and the host still waits after each flood."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::canny

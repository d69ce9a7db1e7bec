// Uniting runs of ids in global memory, and writing their labels.
#include "gpu/label/id_runs.cuh"

#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::label {
namespace {

// A lane takes the contacts of a row.
__global__ void __launch_bounds__(threads_in(max_warps)) join_ids(IdRuns scratch) {
  const TilePlace place = scratch.tiles.of_warp();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const int row = thread_column();
  const u32 own_tile = scratch.tiles.index(place);
  // The place may be one pixel outside this tile.
  const auto node_near = [&](int x, int y) {
    const u32 tile = own_tile + (x >> 5) - (y < 0 ? scratch.tiles.columns : 0);
    return node_of<max_id_runs>(tile, y & 31,
                                last_started(scratch.starts[word_of(tile, y & 31)], x & 31));
  };
  for (IdContacts pending = scratch.contacts[word_of(own_tile, row)]; pending.any();) {
    const auto [x, dx, dy] = pending.take();
    unite_runs<max_id_runs>(node_near(x, row), node_near(x + dx, row + dy), scratch);
  }
}

// A lane takes a column. Those in one run walk to its root together.
template <bool batched>
__global__ void __launch_bounds__(threads_in(max_warps))
    write_ids(Plane<u32> output, IdRuns scratch) {
  constexpr int batch = 4;  // of rows, whose walks wait for the L2 cache together
  const TilePlace place = scratch.tiles.of_warp<batched>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const u32 tile = scratch.tiles.index(place);
  const int i = thread_column();
  const int x = place.column * tile_side + i;
  const Plane<u32> labels = output.image(place.image);
  const u32 before = roots_before_image(place.image, scratch);
  const u32 own_pixels = scratch.pixels[word_of(tile, i)];
  const u32 own_starts = scratch.starts[word_of(tile, i)];

  for (int first = 0; first < tile_side; first += batch) {
    bool is_set[batch];
    u32 nodes[batch];
    u32 any_node = anchor;
    for (int j = 0; j < batch; ++j) {
      is_set[j] = (__shfl_sync(all_lanes, own_pixels, first + j) >> i & 1) != 0;
      const u32 starts = __shfl_sync(all_lanes, own_starts, first + j);
      nodes[j] = node_of<max_id_runs>(tile, first + j, last_started(starts, i));
      if (is_set[j]) any_node = nodes[j];
    }
    if (any_node != anchor) {
      for (int j = 0; j < batch; ++j) nodes[j] = is_set[j] ? nodes[j] : any_node;
      scratch.forest.read_roots(nodes);
      for (u32& node : nodes) node = number_of<max_id_runs>(node, scratch) - before;
    }
    for (int j = 0; j < batch; ++j) {
      const int y = place.band * tile_side + first + j;
      if (labels.contains(x, y)) labels(x, y) = is_set[j] ? nodes[j] : 0;
    }
  }
}

}  // namespace

IdRuns id_runs_of(const Context& context) {
  const auto scratch = context.scratch<IdRuns>();
  if (scratch.tiles.words() * max_id_runs > anchor) {
    throw ArgumentError(concat("label: ids of ", context.image, " fill more tiles of 32x32 than ",
                               "this version can number; use `cpu` or `row_runs`"));
  }
  return scratch;
}

void join_and_write(const Job& job, const IdRuns& scratch, const Grid& tiles,
                    const Context& context) {
  context.launch("join", join_ids, tiles, scratch);
  rank_roots(job, scratch, context);
  context.launch("write", context.images > 1 ? write_ids<true> : write_ids<false>,
                 moving(tiles, sizeof(u32)), job.labels, scratch);
}

}  // namespace kernelscope::detail::label

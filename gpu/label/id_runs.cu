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
  write_labels(job, scratch, tiles, context, scratch.starts);
}

}  // namespace kernelscope::detail::label

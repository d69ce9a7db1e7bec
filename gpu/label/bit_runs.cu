// Label, on runs of bits.
//
// `row_runs` knows its runs, yet keeps a link for each pixel and passes over all of them five
// times. Here a thread holds 32 pixels as the bits of a word, and only a run has a link, so nothing
// the size of the labels is touched until they are written (run_roots.cu). Every contact between
// two runs still chases pointers through global memory, and a thread takes its word's in turn: that
// is slowest on noise.
#include "gpu/label/id_runs.cuh"

namespace kernelscope::detail::label {
namespace {

// Each run starts as a tree of its own.
__global__ void __launch_bounds__(threads_in(max_warps)) init_forest(Job job, RunRoots scratch) {
  const TilePlace place = scratch.tiles.of_warp<false>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const int row = thread_column();
  const u32 tile = scratch.tiles.index(place);
  const u32 bits = foreground_bits(job, place);
  const int runs = __popc(run_starts(bits));
  scratch.pixels[word_of(tile, row)] = bits;
  scratch.store_roots(word_of(tile, row), low_bits(runs));
  for (int run = 0; run < runs; ++run) {
    scratch.forest.parents[node_of(tile, row, run)] = node_of(tile, row, run);
  }
}

template <class Id>
__global__ void __launch_bounds__(threads_in(max_warps))
    init_forest_of_ids(Job job, IdRuns scratch) {
  const TilePlace place = scratch.tiles.of_warp<false>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const int row = thread_column();
  const u32 tile = scratch.tiles.index(place);
  const IdWord word = read_ids<Id>(job, place);
  scratch.store(word_of(tile, row), word);
  scratch.store_roots(word_of(tile, row), low_bits(__popc(word.starts)));
  for (int run = 0; run < __popc(word.starts); ++run) {
    const u32 node = node_of<max_id_runs>(tile, row, run);
    scratch.forest.parents[node] = node;
  }
}

// A lane joins its row of the tile to the row above, and then the warp takes the seams.
__global__ void __launch_bounds__(threads_in(max_warps)) join(RunRoots scratch, bool diagonals) {
  const TilePlace place = scratch.tiles.of_warp<false>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const int row = thread_column();
  const u32 tile = scratch.tiles.index(place);
  const u32 bits = scratch.pixels[word_of(tile, row)];
  const u32 above = row > 0 ? scratch.pixels[word_of(tile, row - 1)] : 0;

  const Contacts touching = contacts(bits, above, diagonals);
  for (u32 rest = touching.at_own_starts | touching.at_other_starts; rest != 0; rest &= rest - 1) {
    const int x = lowest_bit(rest);
    unite_runs(node_at(tile, row, bits, x), node_at(tile, row - 1, above, x), scratch);
  }
  visit_seam_contacts(scratch.tiles, scratch.pixels, diagonals,
                      [&](u32 a, u32 b) { unite_runs(a, b, scratch); });
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<RunRoots>();
  const Grid tiles = shaped(tile_per_warp_grid(context, context.block.height));
  if (job.from_ids()) {
    const IdRuns runs = id_runs_of(context);
    job.ids.typed([&]<class Id>(Plane<const Id> /*ids*/) {
      context.launch("init", init_forest_of_ids<Id>, moving(tiles, sizeof(Id)), job, runs);
    });
    return join_and_write(job, runs, tiles, context);
  }
  choose_threshold(job, scratch.otsu, context);
  context.launch("init", init_forest, moving(tiles, 1), job, scratch);
  context.launch("join", join, tiles, scratch, job.params.connectivity == 8);
  write_labels(job, scratch, tiles, context);
}

}  // namespace

Rung bit_runs() {
  return {{.summary = "A bit a pixel and a link a run: the labels are written only once.",
           .stages = {"histogram", "otsu", "init", "join", "rank", "write"},
           .blocks = stacked_warps(8, max_warps),
           .drawback = "A small image gives it few warps, and noise has runs of a pixel or two."},
          run,
          reserve<IdRuns>};
}

}  // namespace kernelscope::detail::label

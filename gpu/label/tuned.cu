// Label, tuned: union-find on runs of bits, in shared memory first.
//
// init   thresholds a band of whole rows to bits, and joins its runs into parts (bands.cuh).
// join   unites the parts that touch across the seams. Every link marks one part as merged.
// write  numbers each part by the roots before it, and stores its runs' labels.
//
// Until the last kernel, the image is a bit a pixel and a few bytes a run, and stays in the L2
// cache. A small image is one band, and takes one launch (run_blocks.cuh). Ids, and images too
// large for bands, go by 32x32 tiles (run_forest.cuh, id_runs.cuh), whose roots a fourth kernel
// ranks. It is slowest where a run is a pixel or two, as on a checkerboard or noise, and on a
// component that winds through many bands.
#include "gpu/label/bands.cuh"
#include "gpu/label/id_runs.cuh"

namespace kernelscope::detail::label {
namespace {

__global__ void __launch_bounds__(threads_in(max_warps)) init_forest(Job job, RunRoots scratch) {
  const TilePlace place = scratch.tiles.of_warp();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const u32 bits = foreground_bits(job, place);
  const u32 tile = scratch.tiles.index(place);
  const u32 word = word_of(tile, thread_column());
  scratch.pixels[word] = bits;
  TileForest<>& forest = dynamic_shared<TileForest<>>()[thread_row()];
  forest.join(bits, job.params.connectivity == 8);
  scratch.store_roots(word, forest.hand_over(__popc(run_starts(bits)), tile, scratch.forest));
}

struct WholeScratch {
  explicit WholeScratch(Arena& arena) : otsu(arena), images(arena) {}

  Otsu otsu;
  WholeImages images;
};

// A call takes one of the three.
void reserve_largest(Arena& arena) {
  Arena whole = arena;
  Arena bands = arena;
  reserve<IdRuns>(arena);
  reserve<WholeScratch>(whole);
  reserve<Bands>(bands);
  arena = std::ranges::max({arena, whole, bands}, {}, &Arena::used);
}

using IdForest = TileForest<max_id_runs>;

template <class Id, bool batched>
__global__ void __launch_bounds__(threads_in(max_warps))
    init_forest_of_ids(Job job, IdRuns scratch) {
  const TilePlace place = scratch.tiles.of_warp<batched>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const int row = thread_column();
  const u32 tile = scratch.tiles.index(place);
  IdWord word = read_ids<Id>(job, place);
  IdContacts inner = word.contacts.take_inner(row);
  scratch.store(word_of(tile, row), word);

  const u32 starts_above = __shfl_up_sync(all_lanes, word.starts, 1);
  IdForest& forest = dynamic_shared<IdForest>()[thread_row()];
  forest.start(word.starts, starts_above, inner.at[IdContacts::up]);
  inner.at[IdContacts::up] &= ~word.starts;
  forest.unite_all([&] { return inner.any(); },
                   [&] {
                     const IdContacts::Contact at = inner.take();
                     return uint2{
                         IdForest::local(row, last_started(word.starts, at.x)),
                         IdForest::local(row - 1, last_started(starts_above, at.x + at.dx))};
                   });
  scratch.store_roots(word_of(tile, row),
                      forest.hand_over(__popc(word.starts), tile, scratch.forest));
}

__global__ void __launch_bounds__(threads_in(max_warps)) join(RunRoots scratch, bool diagonals) {
  wait_for_previous_kernel();
  visit_seam_contacts(scratch.tiles, scratch.pixels, diagonals,
                      [&](u32 a, u32 b) { unite_runs(a, b, scratch); });
}

__global__ void __launch_bounds__(RunBlocks::max_threads) label_whole(Job job, RunBlocks blocks) {
  RunBlock whole(blocks);
  wait_for_previous_kernel();
  const int level = threshold_of(job, whole.image);
  whole.load_bytes(job.gray, level, job.params.invert);
  whole.find_roots(job.params.connectivity == 8, [&](u32* roots, u32* spare) {
    const u32 count = whole.runs.label(roots, spare);
    if (block_row() == 0 && thread_rank() == 0) job.summary[whole.image] = {count, level};
    whole.write(roots, job.labels);
  });
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<RunRoots>();
  const int warps = context.block.height;
  const Grid tiles = shaped(tile_per_warp_grid(context, warps));
  if (job.from_ids()) {
    const IdRuns runs = id_runs_of(context);
    job.ids.typed([&]<class Id>(Plane<const Id> /*ids*/) {
      context.launch(
          "init", context.images > 1 ? init_forest_of_ids<Id, true> : init_forest_of_ids<Id, false>,
          moving(with_shared(tiles, warps * sizeof(IdForest)), sizeof(Id)), job, runs);
    });
    return join_and_write(job, runs, tiles, context);
  }
  if (RunBlocks::fits_whole(context.image)) {
    const auto whole = context.scratch<WholeScratch>();
    choose_threshold(job, whole.otsu, context);
    return whole.images.launch(context, label_whole, 5, job);
  }
  if (Bands::suit(context.image)) {
    const auto bands = context.scratch<Bands>();
    const RunBlocks blocks = bands.blocks(context);
    bands.find_parts(job, blocks, context);
    return bands.write_labels(job, blocks, context);
  }
  choose_threshold(job, scratch.otsu, context);
  context.launch("init", init_forest, moving(with_shared(tiles, warps * sizeof(TileForest<>)), 1),
                 job, scratch);
  context.launch("join", join, tiles, scratch, job.params.connectivity == 8);
  write_labels(job, scratch, tiles, context);
}

}  // namespace

Rung tuned() {
  return {{.summary = "Joins runs in shared memory first: only the seams need global atomics.",
           .stages = {"histogram", "otsu", "whole image", "init", "join", "rank", "write"},
           .blocks = stacked_warps(16, max_warps),
           .drawback = "A small image gives it few warps, and noise has runs of a pixel or two."},
          run,
          reserve_largest};
}

}  // namespace kernelscope::detail::label

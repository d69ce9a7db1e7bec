// Label, tuned: union-find on runs of bits, in shared memory first.
//
// plant  thresholds a 32x32 tile to bits and joins its runs in shared memory (run_forest.cuh).
// join   unites runs across the seams. Every link strikes one run off the map of roots.
// rank   counts the roots before each word in raster order, which numbers them (run_roots.cu).
// write  looks up each run's number and stores it, a row an instruction.
//
// Until the last kernel, the image is a bit a pixel and a word a run, and stays in the L2 cache.
// From ids, the same four take runs of one id (id_runs.cuh).
// A small image would spend its time on those four launches, so one block takes it whole
// (whole_image.cuh). It is slowest on noise, where a run is a pixel or two, and on a component that
// winds through many tiles.
#include "gpu/label/id_runs.cuh"
#include "gpu/label/whole_image.cuh"

namespace kernelscope::detail::label {
namespace {

__global__ void __launch_bounds__(threads_in(max_warps)) plant(Job job, RunRoots scratch) {
  const TilePlace place = scratch.tiles.of_warp();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const u32 bits = foreground_bits(job, place);
  const u32 tile = scratch.tiles.index(place);
  const u32 word = word_of(tile, thread_column());
  scratch.pixels[word] = bits;
  TileForest<>& forest = dynamic_shared<TileForest<>>()[thread_row()];
  forest.join(bits, job.params.connectivity == 8);
  scratch.store_roots(word, forest.plant(__popc(run_starts(bits)), tile, scratch.forest));
}

struct WholeScratch {
  explicit WholeScratch(Arena& arena)
      : otsu(arena), spill(arena.take<u32>(WholeImages::spill_words(arena))) {}

  Otsu otsu;
  u32* spill;
};

// A call takes one of the two, and each begins with Otsu's.
void reserve_either(Arena& arena) {
  Arena other = arena;
  reserve<IdRuns>(arena);
  reserve<WholeScratch>(other);
  if (other.used() > arena.used()) arena = other;
}

using IdForest = TileForest<max_id_runs>;

template <class Id, bool batched>
__global__ void __launch_bounds__(threads_in(max_warps)) plant_ids(Job job, IdRuns scratch) {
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
  forest.separate(__popc(word.starts));
  forest.unite_all([&] { return inner.any(); },
                   [&] {
                     const IdContacts::Contact at = inner.take();
                     return uint2{
                         IdForest::local(row, last_started(word.starts, at.x)),
                         IdForest::local(row - 1, last_started(starts_above, at.x + at.dx))};
                   });
  scratch.store_roots(word_of(tile, row), forest.plant(__popc(word.starts), tile, scratch.forest));
}

__global__ void __launch_bounds__(threads_in(max_warps)) join(RunRoots scratch, bool diagonals) {
  wait_for_previous_kernel();
  visit_seam_contacts(scratch.tiles, scratch.pixels, diagonals,
                      [&](u32 a, u32 b) { unite_runs(a, b, scratch); });
}

__global__ void __launch_bounds__(WholeImages::max_threads)
    label_whole(Job job, WholeImages images) {
  WholeImage whole(images);
  wait_for_previous_kernel();
  const int level = threshold_of(job, whole.image);
  whole.load_bytes(job.gray, level, job.params.invert);
  whole.join(job.params.connectivity == 8, [&](u32* values) {
    const u32 count = whole.runs.number(values);
    if (block_row() == 0 && thread_rank() == 0) job.summary[whole.image] = {count, level};
    whole.write(values, job.labels);
  });
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<RunRoots>();
  const int warps = context.block.height;
  const Grid tiles = shaped(tile_per_warp_grid(context, warps));
  if (job.from_ids()) {
    const IdRuns runs = id_runs_of(context);
    job.ids.typed([&]<class Id>(Plane<const Id> /*ids*/) {
      context.launch("plant", context.images > 1 ? plant_ids<Id, true> : plant_ids<Id, false>,
                     moving(with_shared(tiles, warps * sizeof(IdForest)), sizeof(Id)), job, runs);
    });
    return join_and_write(job, runs, tiles, context);
  }
  choose_threshold(job, scratch.otsu, context);
  if (WholeImages::suit(context.image)) {
    return WholeImages(context, 1, context.scratch<WholeScratch>().spill)
        .launch(context, label_whole, 5, job);
  }
  context.launch("plant", plant, moving(with_shared(tiles, warps * sizeof(TileForest<>)), 1), job,
                 scratch);
  context.launch("join", join, tiles, scratch, job.params.connectivity == 8);
  write_labels(job, scratch, tiles, context);
}

}  // namespace

Rung<Job> tuned() {
  return {{.summary = "Joins runs in shared memory first: only the seams need global atomics.",
           .stages = {"histogram", "otsu", "whole image", "plant", "join", "rank", "write"},
           .blocks = stacked_warps(8, max_warps),
           .drawback = "A small image gives it few warps, and noise has runs of a pixel or two."},
          run,
          reserve_either};
}

}  // namespace kernelscope::detail::label

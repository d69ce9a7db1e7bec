// Label, on runs of bits.
//
// `row_runs` knows its runs, yet keeps a link for each pixel and passes over all of them five
// times. Here a thread holds 32 pixels as the bits of a word, and only a run has a link, so nothing
// the size of the labels is touched until they are written (tile_labels.cu). Every contact between
// two runs still chases pointers through global memory, and a thread takes its word's in turn: that
// is slowest on noise.
#include "gpu/label/tile_ids.cuh"
#include "gpu/levels/bytes_above.cuh"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::label {
namespace {

// Each run starts as a tree of its own.
__global__ void __launch_bounds__(threads_in(max_warps)) init_forest(Job job, TileLabels scratch) {
  const TilePlace place = scratch.tiles.of_warp<false>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const int row = thread_column();
  const u32 tile = scratch.tiles.index(place);
  const u32 bits =
      levels::bits_above(job.gray, place.column * tile_side, place.row * tile_side + row,
                         threshold_of(job), job.params.invert);
  const int runs = __popc(run_starts(bits));
  scratch.pixels[word_of(tile, row)] = bits;
  scratch.store_roots(word_of(tile, row), low_bits(runs));
  for (int run = 0; run < runs; ++run) {
    scratch.forest.parents[node_of(tile, row, run)] = node_of(tile, row, run);
  }
}

template <class Id>
__global__ void __launch_bounds__(threads_in(max_warps))
    init_forest_of_ids(Job job, TileIds scratch) {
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
__global__ void __launch_bounds__(threads_in(max_warps)) join(TileLabels scratch, bool diagonals) {
  const TilePlace place = scratch.tiles.of_warp<false>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const int row = thread_column();
  const u32 tile = scratch.tiles.index(place);
  const u32 bits = scratch.pixels[word_of(tile, row)];
  const u32 above = row > 0 ? scratch.pixels[word_of(tile, row - 1)] : 0;

  each_bit(components::contacts(bits, above, diagonals), [&](int x) {
    unite_runs(node_at(tile, row, bits, x), node_at(tile, row - 1, above, x), scratch);
  });
  visit_seam_contacts(scratch.tiles, scratch.pixels, diagonals,
                      [&](u32 a, u32 b) { unite_runs(a, b, scratch); });
}

// A lane takes the contacts of a row.
__global__ void __launch_bounds__(threads_in(max_warps)) join_ids(TileIds scratch) {
  const TilePlace place = scratch.tiles.of_warp<false>();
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

void label_ids(const Job& job, const Grid& tiles, const Context& context) {
  const auto runs = context.scratch<TileIds>();
  if (runs.tiles.words() * max_id_runs > anchor) {
    throw ArgumentError(concat("label: ids of ", context.image, " fill more tiles of 32x32 than ",
                               "this version can number; use `cpu` or `row_runs`"));
  }
  job.ids.typed([&]<class Id>(Plane<const Id> /*ids*/) {
    context.launch("init", init_forest_of_ids<Id>, moving(tiles, sizeof(Id)), job, runs);
  });
  context.launch("join", join_ids, tiles, runs);
  write_labels(job, runs, tiles, context, runs.starts);
}

void run(const Job& job, const Context& context) {
  const Grid tiles = shaped(tile_per_warp_grid(context, context.block.height));
  if (job.from_ids()) return label_ids(job, tiles, context);
  const auto scratch = context.scratch<TileLabels>();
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
          reserve<TileIds>};
}

}  // namespace kernelscope::detail::label

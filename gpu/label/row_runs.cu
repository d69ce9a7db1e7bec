// Label, starting from runs.
//
// Most of `union_find`'s atomics join a pixel to the one on its left, and leave chains for every
// later search to walk. One vote shows a warp all the runs among its 32 pixels, so each pixel can
// start out linked to the first of its run. Atomics are left for where runs touch. It gains nothing
// on noise, where a run is a pixel or two.
#include "gpu/label/pixel_forest.cuh"
#include "gpu/runtime/bit_tiles.cuh"

namespace kernelscope::detail::label {
namespace {

// For the pixel in lane 6:
//
//   foreground      . # # . # # # # . #
//   run_starts      . # . . # . . . . #
//   up to its lane  . # . . # . .          the last of these is its run's
__global__ void link_to_runs(Job job, PixelRoots state) {
  const int x = grid_column();
  const int y = grid_row();
  const bool inside = job.gray.contains(x, y);
  const bool is_set = inside && is_foreground(job, x, y);
  const u32 starts = run_starts(lanes_where(is_set)) & low_bits(lane() + 1);
  if (!inside) return;
  state.links[state.index(x, y)] =
      is_set ? state.index(x - lane() + highest_bit(starts), y) : background;
}

__global__ void unite_runs(Job job, PixelRoots state) {
  const ForestPixel pixel{job, state, grid_column(), grid_row()};
  if (!pixel.is_set(0, 0)) return;
  if (lane() == 0 && pixel.is_set(-1, 0)) pixel.unite_with(-1, 0);
  pixel.unite_with_row_above();
}

void run(const Job& job, const Context& context) {
  const auto state = context.scratch<PixelRoots>();
  choose_threshold(job, state.otsu, context);
  context.launch("start", link_to_runs, context.grid(), job, state);
  context.launch("unite", unite_runs, context.grid(), job, state);
  flatten(job, state, context);
  state.number(job, context);
}

}  // namespace

Rung<Job> row_runs() {
  return {{.summary = "A warp's vote links each run of pixels at once: far fewer atomics.",
           .stages = {"histogram", "otsu", "start", "unite", "find roots", "flatten", "count roots",
                      "sum rows", "write"},
           // A warp must lie within one row.
           .blocks = {.preferred = {32, 8}, .width_step = warp_size},
           .drawback = "On noise a run is a pixel or two, so the vote saves few atomics."},
          run,
          reserve<PixelRoots>};
}

}  // namespace kernelscope::detail::label

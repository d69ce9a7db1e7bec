// Label, starting from runs.
//
// Most of `union_find`'s atomics join a pixel to the one on its left, and leave chains for every
// later search to walk. One vote shows a warp all the runs among its 32 pixels, so each pixel can
// start out linked to the first of its run. Atomics are left for where runs touch. It gains nothing
// on noise, where a run is a pixel or two.
#include "gpu/device/bit_tiles.cuh"
#include "gpu/label/pixel_forest.cuh"

namespace kernelscope::detail::label {
namespace {

// For the pixel in lane 6:
//
//   foreground      . # # . # # # # . #
//   run_starts      . # . . # . . . . #
//   up to its lane  . # . . # . .          the last of these is its run's
template <bool from_ids>
__global__ void link_to_runs(Job job, PixelLabels state) {
  const int x = grid_column();
  const int y = grid_row();
  const bool is_set = is_foreground<from_ids>(job, x, y);
  const u32 starts = from_ids ? lanes_where(is_set && !joins<true>(job, x, y, -1, 0)) | 1
                              : run_starts(lanes_where(is_set));
  if (!job.labels.contains(x, y)) return;
  state.start_link(job, x, y,
                   is_set ? state.index(x - lane() + highest_bit(starts & low_bits(lane() + 1)), y)
                          : background);
}

template <bool from_ids>
__global__ void unite_runs(Job job, PixelLabels state) {
  unite_pixel<from_ids>(job, state, lane() == 0);
}

void run(const Job& job, const Context& context) {
  const auto state = context.scratch<PixelLabels>();
  choose_threshold(job, state.otsu, context);
  context.launch("start", job.from_ids() ? link_to_runs<true> : link_to_runs<false>, context.grid(),
                 job, state);
  context.launch("unite", job.from_ids() ? unite_runs<true> : unite_runs<false>, context.grid(),
                 job, state);
  flatten(job, state, context);
  state.number(job, context);
}

}  // namespace

Rung row_runs() {
  return {{.summary = "A warp's vote links each run of pixels at once: far fewer atomics.",
           .stages = {"histogram", "otsu", "start", "unite", "find roots", "flatten", "mark roots",
                      "count roots", "sum rows", "write"},
           // A warp must lie within one row.
           .blocks = {.preferred = {32, 8}, .width_step = warp_size},
           .drawback = "On noise a run is a pixel or two, so the vote saves few atomics."},
          run,
          reserve<PixelLabels>};
}

}  // namespace kernelscope::detail::label

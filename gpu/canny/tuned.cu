// Canny, tuned: three launches whatever the image, and no return to the host.
//
// classify  walks strips in registers (classify_pairs.cuh) and writes two bits a pixel.
// link      floods each 32x32 tile from its strong bits, and joins the places where weak edges
//           cross between tiles in a union-find (link_tiles.cu).
// paint     floods on from the crossings that a strong pixel reached (paint_tiles.cu).
//
// Union-find is what bounds the launches: a chain through a thousand tiles takes no more of them.
// It is slowest on long weak edges, each of which costs a flood in every tile that it crosses.
#include <algorithm>

#include "gpu/canny/classify_pairs.cuh"

namespace kernelscope::detail::canny {
namespace {

constexpr int radius = 2;  // of a verdict, in pixels
constexpr int max_warps = 4;
constexpr int resident_warps = 12;  // on a multiprocessor, as `classify`'s registers allow
constexpr int max_rows_per_warp = 12;

template <class Norm>
__global__ void __launch_bounds__(threads_in(max_warps))
    classify(Job job, TileScratch scratch, int rows) {
  const Strip strip = stage_strip<repeat>(job.gray, rows, radius);
  make_every_node_a_root(scratch);
  Classifier<Norm> classifier(strip, job);
#pragma unroll 1
  for (int row = 0; row < strip.rows; row += 4) {
    Vector four_rows;
#pragma unroll
    for (int i = 0; i < 4; ++i) four_rows.words[i] = classifier.classify(row + i);
    if (strip.has_output(job.gray.width)) {
      reinterpret_cast<uint4&>(scratch.verdicts_at(strip.x, strip.y + row, strip.image)) =
          four_rows.get();
    }
  }
}

// A warp also measures a row above and below its own, so more rows waste less, as long as there
// are enough warps to fill the GPU. Verdicts are stored four rows at a time.
int choose_rows_per_warp(const Context& context) {
  const std::int64_t strip_rows =
      std::int64_t{divide_up(strip_area(context, radius).width, strip_width)} *
      context.image.height;
  const std::int64_t rows_to_fill = strip_rows / (context.multiprocessors * resident_warps);
  return 4 * static_cast<int>(std::min<std::int64_t>(rows_to_fill / 4 + 1, max_rows_per_warp / 4));
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<TileScratch>();
  const int rows_per_warp = choose_rows_per_warp(context);
  context.launch("classify", job.thresholds.l2 ? classify<L2> : classify<L1>,
                 moving(strip_grid(context, rows_per_warp, radius), 1), job, scratch,
                 rows_per_warp);
  link_tiles(scratch, context);
  paint_tiles(job.edges, scratch, context);
}

}  // namespace

Rung<Job> tuned() {
  return {
      {.summary = "Bit planes, flooded in tiles and joined by union-find: no return to the host.",
       .stages = {"classify", "link", "paint"},
       .blocks = stacked_warps(4, max_warps),
       .drawback = "A small image gives it few warps, and a weak edge costs a flood in each tile."},
      run,
      reserve<TileScratch>};
}

}  // namespace kernelscope::detail::canny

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
#include "gpu/device/streamed_strip.cuh"

namespace kernelscope::detail::canny {
namespace {

constexpr int radius = 2;  // of a state, in pixels
constexpr int max_warps = 4;
constexpr int resident_warps = 12;  // on a multiprocessor, as `classify`'s registers allow
constexpr int max_rows_per_warp = 12;
constexpr int long_chunk = 4;  // rows, whose states make a vector

template <class Norm, int chunk, class AnyStrip>
__device__ void classify(AnyStrip strip, const Job& job, const TileScratch& scratch) {
  if (chunk == 1) wait_and_admit_next_kernel();
  make_every_node_a_root(scratch);
  Classifier<Norm, AnyStrip> classifier(strip, job);
#pragma unroll 1
  for (int row = 0; row < strip.rows; row += chunk) {
    strip.begin_chunk(row);
    Vector rows;
#pragma unroll
    for (int i = 0; i < chunk; ++i) rows.words[i] = classifier.classify(row + i);
    if (!strip.has_output(job.gray.width) || strip.y + row >= job.gray.height) continue;
    StateBits& first = scratch.states_at(strip.x, strip.y + row, strip.image);
    if constexpr (chunk == 1) {
      first = rows.words[0];
    } else {
      reinterpret_cast<uint4&>(first) = rows.get();
    }
  }
}

template <class Norm, int chunk>
__global__ void __launch_bounds__(threads_in(max_warps), resident_warps / max_warps)
    classify_streamed(Job job, TileScratch scratch, int rows) {
  classify<Norm, chunk>(StreamedStrip<repeat, radius, chunk>(job.gray, rows), job, scratch);
}

template <class Norm, int chunk>
__global__ void __launch_bounds__(threads_in(max_warps))
    classify_staged(Job job, TileScratch scratch, int rows) {
  classify<Norm, chunk>(stage_strip<repeat>(job.gray, rows, radius), job, scratch);
}

template <class Norm>
void launch_classify(const Job& job, const TileScratch& scratch, const Context& context) {
  const int wanted = rows_to_fill(context, radius, max_rows_per_warp, resident_warps);
  const bool is_short = wanted <= long_chunk / 2;
  const int rows = is_short ? wanted : long_chunk * divide_up(wanted, long_chunk);
  if (can_stream(job.gray)) {
    return context.launch(
        "classify", is_short ? classify_streamed<Norm, 1> : classify_streamed<Norm, long_chunk>,
        moving(streamed_grid(context, rows), 1), job, scratch, rows);
  }
  context.launch("classify",
                 is_short ? classify_staged<Norm, 1> : classify_staged<Norm, long_chunk>,
                 moving(strip_grid(context, rows, radius), 1), job, scratch, rows);
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<TileScratch>();
  (job.thresholds.l2 ? launch_classify<L2> : launch_classify<L1>)(job, scratch, context);
  link_tiles(scratch, context);
  paint_tiles(job.edges, scratch, context);
}

}  // namespace

Rung tuned() {
  return {
      {.summary = "Bit planes, flooded in tiles and joined by union-find: no return to the host.",
       .stages = {"classify", "link", "paint"},
       .blocks = stacked_warps(4, max_warps),
       .drawback =
           "A weak edge costs a flood in each tile, and a small image waits for its busiest."},
      run,
      reserve<TileScratch>};
}

}  // namespace kernelscope::detail::canny

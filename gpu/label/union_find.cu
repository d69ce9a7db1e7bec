// Label, by union-find.
//
// Each pixel joins its tree to those of the neighbours before it, with an atomic on the root. One
// link merges two whole trees, so a single pass does what propagation needed thousands for. The
// cost is now in chasing pointers through global memory, for every pixel.
#include "gpu/label/pixel_forest.cuh"

namespace kernelscope::detail::label {
namespace {

template <bool from_ids>
__global__ void unite_neighbours(Job job, PixelLabels state) {
  unite_pixel<from_ids>(job, state, true);
}

void run(const Job& job, const Context& context) {
  const auto state = context.scratch<PixelLabels>();
  state.start(job, context);
  context.launch("unite", job.from_ids() ? unite_neighbours<true> : unite_neighbours<false>,
                 context.grid(), job, state);
  flatten(job, state, context);
  state.number(job, context);
}

}  // namespace

Rung union_find() {
  return {{.summary = "Pixels join trees with atomics: one pass, however long the component.",
           .stages = {"histogram", "otsu", "start", "unite", "find roots", "flatten", "mark roots",
                      "count roots", "sum rows", "write"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "Chasing pointers pays off only where components are long."},
          run,
          reserve<PixelLabels>};
}

}  // namespace kernelscope::detail::label

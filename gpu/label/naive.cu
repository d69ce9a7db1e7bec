// Label, by propagation.
//
// Every pixel starts with its own index and keeps taking the smallest around it, until a launch
// changes nothing. An index travels about one pixel a launch, so the longest path through any
// component sets the time: thousands of passes over the image, each with a wait for the host.
#include "gpu/label/pixel_labels.cuh"

namespace kernelscope::detail::label {
namespace {

// A neighbour may shrink while it is being read. Either value is an index of the same component,
// and the change causes another launch.
template <bool from_ids>
__global__ void propagate(Job job, PixelLabels state) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!job.labels.contains(x, y)) return;
  const u32 own = state.links[state.index(x, y)];
  if (own == background) return;

  u32 smallest = own;
  for (int j = -1; j <= 1; ++j) {
    for (int i = -1; i <= 1; ++i) {
      const bool touches = job.params.connectivity == 8 || i == 0 || j == 0;
      if (touches &&
          (from_ids ? joins<true>(job, x, y, i, j) : job.labels.contains(x + i, y + j))) {
        smallest = min(smallest, state.links[state.index(x + i, y + j)]);
      }
    }
  }
  if (smallest < own) {
    state.links[state.index(x, y)] = smallest;
    *state.changed = 1;
  }
}

void run(const Job& job, const Context& context) {
  const auto state = context.scratch<PixelLabels>();
  state.start(job, context);
  do {
    context.launch("propagate", job.from_ids() ? propagate<true> : propagate<false>, context.grid(),
                   job, state);
  } while (context.take_flag(state.changed));
  state.number(job, context);
}

}  // namespace

Rung naive() {
  return {{.summary = "Each pixel takes its neighbours' smallest label, relaunched until stable.",
           .stages = {"histogram", "otsu", "start", "propagate", "mark roots", "count roots",
                      "sum rows", "write"},
           .blocks = {.preferred = {32, 8}},
           .synchronises = true},
          run,
          reserve<PixelLabels>};
}

}  // namespace kernelscope::detail::label

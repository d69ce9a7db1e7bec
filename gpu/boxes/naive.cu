// Boxes, with global atomics for every pixel.
//
// Each pixel stretches the four sides of its id's box, and adds one to its area. Atomics on one
// address run one after another, so a large object makes the whole GPU queue.
#include "gpu/boxes/collect.cuh"
#include "gpu/boxes/widened_ids.cuh"

namespace kernelscope::detail::boxes {
namespace {

__global__ void vote(Plane<const u32> ids, IdFilter is_object,
                     IdTable<Layout::array_of_structures> table) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (ids.contains(x, y) && is_object(ids(x, y))) table.vote(ids(x, y), Bounds::of_pixel(x, y));
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<WidenedIds>();
  const Plane<const u32> ids = scratch.widen(job, context);
  context.launch("vote", vote, context.grid(), ids, job.is_object, scratch.table);
  collect(scratch.table, job, context);
}

}  // namespace

Rung naive() {
  return {{.summary = "Every pixel stretches its box with global atomics, on 32-bit ids.",
           .stages = {"widen", "vote", "collect"},
           .blocks = {.preferred = {32, 8}}},
          run,
          reserve<WidenedIds>};
}

}  // namespace kernelscope::detail::boxes

// Measure, with global atomics for every pixel.
//
// Each pixel compares its id with its eight neighbours', and adds to a dozen sums of its object.
// Atomics on one address run one after another, so a large object makes the whole GPU queue.
#include "gpu/measure/sums_table.cuh"

namespace kernelscope::detail::measure {
namespace {

__global__ void vote(Job job, SumsTable table) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (job.has_object(x, y))
    table.vote(job.ids(x, y), Bounds::of_pixel(x, y), job.sums_of_pixel(x, y));
}

void run(const Job& job, const Context& context) {
  const auto table = context.scratch<SumsTable>();
  context.launch("vote", vote, context.grid(), job, table);
  table.collect(job, context);
}

}  // namespace

Rung naive() {
  return {{.summary = "Every pixel adds to its object's sums with 64-bit global atomics.",
           .stages = {"vote", "collect", "intensities"},
           .blocks = {.preferred = {32, 8}}},
          run,
          reserve<SumsTable>};
}

}  // namespace kernelscope::detail::measure

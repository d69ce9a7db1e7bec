// Threshold, a thread a pixel.
//
// At one level a thread moves a single byte each way, so the time goes on instructions and not on
// memory. An adaptive thread adds up its whole window, though its neighbour's is nearly the same:
// the cost grows with the square of the size.
#include "gpu/levels/otsu.cuh"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {
namespace {

using namespace levels;

__global__ void cut(Job job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;
  if (x == 0 && y == 0 && !job.otsu) *job.used_level = job.level;
  job.mask(x, y) = job.radius > 0 ? job.cut_at_mean(x, y) : job.cut_at_level(x, y);
}

void run(const Job& job, const Context& context) {
  if (job.otsu) context.scratch<Otsu>().run(job.gray, job.used_level, 1, context);
  context.launch("cut", cut, moving(context.grid(), 2), job);
}

}  // namespace

Rung<Job> naive() {
  return {{.summary = "One thread a pixel, which adds up the whole of its adaptive window.",
           .stages = {"histogram", "otsu", "cut"},
           .blocks = {.preferred = {32, 8}}},
          run,
          reserve<Otsu>};
}

}  // namespace kernelscope::detail::threshold

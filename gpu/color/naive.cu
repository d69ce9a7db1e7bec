// Color, one thread a pixel.
//
// Each thread loads three bytes, divides twice and stores one byte. Too few bytes are in flight to
// keep the memory busy, and a correctly rounded division is many instructions.
#include "gpu/color/job.hpp"
#include "gpu/device/kernel.cuh"

namespace kernelscope::detail::color {
namespace {

__global__ void select_pixels(Job job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (job.mask.contains(x, y)) job.mask(x, y) = job.mask_at(x, y);
}

void run(const Job& job, const Context& context) {
  context.launch("select", select_pixels, context.grid(), job);
}

}  // namespace

Rung naive() {
  return {{.summary = "One thread a pixel, loading single bytes and dividing twice.",
           .stages = {"select"},
           .blocks = {.preferred = {32, 8}}},
          run};
}

}  // namespace kernelscope::detail::color

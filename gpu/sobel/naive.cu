// Sobel, from global memory.
//
// Each thread loads its eight neighbours and takes a correctly rounded square root, which the
// compiler builds from an estimate, a refinement and a branch for the hard cases.
#include "gpu/device/kernel.cuh"
#include "gpu/gradients/gradient.hpp"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

__global__ void magnitude(Job job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;
  const auto [dx, dy] = reflected_gradient(job.gray, x, y);
  const float length = sqrtf(static_cast<float>(dx * dx + dy * dy));
  job.magnitude(x, y) = static_cast<u8>(fminf(roundf(length), 255));
}

void run(const Job& job, const Context& context) {
  context.launch("magnitude", magnitude, context.grid(), job);
}

}  // namespace

Rung naive() {
  return {{.summary = "One thread a pixel: eight global loads and an exact square root.",
           .stages = {"magnitude"},
           .blocks = {.preferred = {32, 8}}},
          run};
}

}  // namespace kernelscope::detail::sobel

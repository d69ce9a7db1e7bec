// Sobel, from global memory.
//
// Each thread loads its eight neighbours and takes a correctly rounded square root, which the
// compiler builds from an estimate, a refinement and a branch for the hard cases.
#include "gpu/runtime/kernel.cuh"
#include "gpu/sobel/gradient.hpp"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

__global__ void magnitude(Job job) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;
  const auto [dx, dy] = reflected_gradient(job.gray, x, y);
  const float length = sqrtf(static_cast<float>(dx * dx + dy * dy));
  job.magnitude(x, y) = static_cast<u8>(fminf(roundf(length), 255));
}

void run(const Job& job, const Context& context) {
  context.launch("magnitude", magnitude, context.grid(), job);
}

}  // namespace

Rung<Job> naive() {
  return {{.summary = "One thread a pixel: eight global loads and an exact square root.",
           .stages = {"magnitude"},
           .blocks = {.preferred = {32, 8}}},
          run};
}

}  // namespace kernelscope::detail::sobel

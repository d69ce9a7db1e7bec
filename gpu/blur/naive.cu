// Blur, a 2D window from global memory.
//
// Each thread loads its whole window, and works out the border for every one of those loads.
// The caches absorb the repeated reads, so the cost is instructions: size x size of everything.
#include "gpu/blur/job.hpp"
#include "gpu/device/kernel.cuh"

namespace kernelscope::detail::blur {
namespace {

template <class Pixel>
__global__ void window(const __grid_constant__ JobOf<Pixel> job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;

  const int radius = job.taps.radius;
  Sum<Pixel> sum = 0;
  for (int j = -radius; j <= radius; ++j) {
    for (int i = -radius; i <= radius; ++i) {
      const auto weight = Sum<Pixel>(job.taps.weights[radius + j]) * job.taps.weights[radius + i];
      sum += weight * job.gray(reflect(x + i, job.gray.width), reflect(y + j, job.gray.height));
    }
  }
  job.blurred(x, y) = round_sum<Pixel>(sum);
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  context.launch("window", window<Pixel>, context.grid(), job);
}

}  // namespace

Rung naive() {
  return {{.summary = "One thread a pixel, reading its whole window from global memory.",
           .stages = {"window"},
           .blocks = {.preferred = {32, 8}},
           .depth = Depth::bits16},
          run<u8>,
          nullptr,
          run<u16>};
}

}  // namespace kernelscope::detail::blur

// Gray, one thread a pixel.
//
// The obvious kernel. Each thread loads three bytes and stores one, so a warp's request moves at
// most 32 bytes, and too few bytes are in flight to keep the memory busy.
#include "gpu/device/kernel.cuh"
#include "gpu/gray/job.hpp"

namespace kernelscope::detail::gray {
namespace {

template <class Pixel>
__global__ void convert(JobOf<Pixel> job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;
  job.gray(x, y) = job.gray_at(x, y);
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  context.launch("convert", convert<Pixel>, context.grid(), job);
}

}  // namespace

Rung naive() {
  return {{.summary = "One thread a pixel, loading and storing single bytes.",
           .stages = {"convert"},
           .blocks = {.preferred = {32, 8}},
           .depth = Depth::bits16},
          run<u8>,
          nullptr,
          run<u16>};
}

}  // namespace kernelscope::detail::gray

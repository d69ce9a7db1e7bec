// Morph, a thread a pixel.
//
// Each thread reads every pixel under its element, a byte at a time, though its neighbour reads
// nearly the same ones: the cost grows with the square of the size.
#include "gpu/device/kernel.cuh"
#include "gpu/morph/job.hpp"

namespace kernelscope::detail::morph {
namespace {

template <class Pixel>
__global__ void window(Pass<Pixel> pass) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!pass.from.contains(x, y)) return;
  Pixel extreme = pass.from(x, y);
  for (int dy = -pass.element.radius; dy <= pass.element.radius; ++dy) {
    const int reach = pass.element.reach[abs(dy)];
    for (int dx = -reach; dx <= reach; ++dx) {
      if (pass.from.contains(x + dx, y + dy))
        extreme = pass.extreme(extreme, pass.from(x + dx, y + dy));
    }
  }
  pass.to(x, y) = extreme;
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  job.each_pass(context.scratch<Between<Pixel>>(), [&](const Pass<Pixel>& pass) {
    context.launch(pass.stage(), window<Pixel>, moving(context.grid(), 2 * sizeof(Pixel)), pass);
  });
}

}  // namespace

Rung naive() {
  return {{.summary = "One thread a pixel, which reads all the pixels under its element.",
           .stages = {"erode", "dilate"},
           .blocks = {.preferred = {32, 8}},
           .depth = Depth::bits16},
          run<u8>,
          reserve<Between<u8>>,
          run<u16>,
          reserve<Between<u16>>};
}

}  // namespace kernelscope::detail::morph

// Clean, with an atomic for every pixel.
//
// Union-find gives each pixel its component's root (pixel_sieve.cu), and each adds one to that
// root's area. Atomics on one address run one after another, so a large object makes the whole GPU
// queue, and when holes are filled so does the background.
#include "gpu/clean/pixel_ids.cuh"
#include "gpu/clean/pixel_sieve.cuh"

namespace kernelscope::detail::clean {
namespace {

__global__ void count(Pass pass, PixelSieve parts) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!pass.takes(x, y)) return;
  const u32 root = parts.forest.find(parts.index(x, y));
  atomicAdd(&parts.areas[root], 1);
  if (pass.decides(x, y)) parts.is_decided_by_border[root] = 1;
}

void run(const Job& job, const Context& context) {
  context.scratch<PixelSieve>().run(job, count, context);
}

}  // namespace

Rung naive() {
  return {{.summary = "Every pixel finds its component's root, and adds one to the area there.",
           .stages = {"init", "join", "count", "choose", "paint"},
           .blocks = {.preferred = {32, 8}}},
          run,
          reserve<PixelSieve>,
          clean_ids,
          reserve<PixelIds>};
}

}  // namespace kernelscope::detail::clean

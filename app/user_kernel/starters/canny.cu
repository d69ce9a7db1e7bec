// Canny, with one thread for each pixel, launched again until the edges stop growing.
//
// Each save recompiles this file, then times the kernel and checks it against the reference.
// To try: compute each gradient once, or follow an edge across a whole block before asking for
// another pass.
#define KERNELSCOPE_FORMAT 1
#include <kernelscope.cuh>

// The grid is sized from this, so keep it in step with the kernel.
constexpr ks::Launch launch{.pixels_per_thread = {1, 1}, .block = {32, 8}};

__device__ int2 gradient(const ks::Canny& job, int x, int y) {
  // The neighbour i to the right and j below.
  const auto at = [&](int i, int j) -> int {
    return job.gray(ks::repeat(x + i, job.gray.width), ks::repeat(y + j, job.gray.height));
  };
  return {at(1, -1) - at(-1, -1) + 2 * (at(1, 0) - at(-1, 0)) + at(1, 1) - at(-1, 1),
          at(-1, 1) - at(-1, -1) + 2 * (at(0, 1) - at(0, -1)) + at(1, 1) - at(1, -1)};
}

__device__ int magnitude(const ks::Canny& job, int x, int y) {
  if (!job.gray.contains(x, y)) return 0;
  const int2 g = gradient(job, x, y);
  return job.l2 ? g.x * g.x + g.y * g.y : abs(g.x) + abs(g.y);
}

// Whether m beats both neighbours along the gradient. 13573 and 79109 are the tangents of 22.5
// and 67.5 degrees, times 32768.
__device__ bool is_maximum(const ks::Canny& job, int x, int y, int m) {
  const auto at = [&](int i, int j) { return magnitude(job, x + i, y + j); };
  const int2 g = gradient(job, x, y);
  if (32768 * abs(g.y) < 13573 * abs(g.x)) return m > at(-1, 0) && m >= at(1, 0);
  if (32768 * abs(g.y) > 79109 * abs(g.x)) return m > at(0, -1) && m >= at(0, 1);
  const int side = (g.x ^ g.y) >= 0 ? 1 : -1;
  return m > at(-side, -1) && m > at(side, 1);
}

__device__ bool touches_edge(const ks::Canny& job, int x, int y) {
  for (int j = y - 1; j <= y + 1; ++j) {
    for (int i = x - 1; i <= x + 1; ++i) {
      if (job.edges.contains(i, j) && job.edges(i, j) == 255) return true;
    }
  }
  return false;
}

// job.pass counts the launches from 0, and there is another as long as a thread sets *job.again.
// job.scratch has 32 bits for each pixel, to use as you like: here it marks the weak candidates.
__global__ void kernel(ks::Canny job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;

  if (job.pass == 0) {
    const int m = magnitude(job, x, y);
    const bool candidate = m > job.low && is_maximum(job, x, y, m);
    const bool weak = candidate && m <= job.high;
    job.edges(x, y) = candidate && !weak ? 255 : 0;
    job.scratch(x, y) = weak ? 1 : 0;
    if (weak) *job.again = 1;
  } else if (job.scratch(x, y) != 0 && touches_edge(job, x, y)) {
    job.edges(x, y) = 255;
    job.scratch(x, y) = 0;
    *job.again = 1;
  }
}

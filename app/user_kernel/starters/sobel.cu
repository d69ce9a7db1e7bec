// The Sobel gradient's magnitude, with one thread for each pixel.
//
// Each save recompiles this file, then times the kernel and checks it against the reference.
// To try: give a thread a column of 8 pixels and keep the rows above in registers, or share a tile:
// `.shared_bytes_per_pixel = 1, .shared_halo = 1` sizes `extern __shared__ ks::u8 tile[]`.
#define KERNELSCOPE_FORMAT 1
#include <kernelscope.cuh>

// The grid is sized from this, so keep it in step with the kernel.
constexpr ks::Launch launch{.pixels_per_thread = {1, 1}, .block = {32, 8}};

// Reads job.gray and writes job.magnitude.
__global__ void kernel(ks::Sobel job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;

  // The neighbour i to the right and j below.
  const auto at = [&](int i, int j) -> int {
    return job.gray(ks::reflect(x + i, job.gray.width), ks::reflect(y + j, job.gray.height));
  };
  const int dx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  const int dy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  job.magnitude(x, y) = min(255, __float2int_rn(sqrtf(dx * dx + dy * dy)));
}

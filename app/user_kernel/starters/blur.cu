// Gaussian blur, with one thread for each pixel.
//
// Each save recompiles this file, then times the kernel and checks it against the reference.
// To try: unroll the loops for radius 2, skip ks::reflect away from the border, or let a thread
// walk down several rows and reuse their sums.
#define KERNELSCOPE_FORMAT 1
#include <kernelscope.cuh>

// The grid is sized from this, so keep it in step with the kernel.
constexpr ks::Launch launch{.pixels_per_thread = {1, 1}, .block = {32, 8}};

// job.taps holds 2 job.radius + 1 integers that sum to 256, for rows and columns alike.
__global__ void kernel(ks::Blur job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;

  int sum = 0;
  for (int j = -job.radius; j <= job.radius; ++j) {
    const ks::u8* row = job.gray.row(ks::reflect(y + j, job.gray.height));
    int row_sum = 0;
    for (int i = -job.radius; i <= job.radius; ++i) {
      row_sum += job.taps[job.radius + i] * row[ks::reflect(x + i, job.gray.width)];
    }
    sum += job.taps[job.radius + j] * row_sum;
  }
  // The exact answer rounds once, here.
  job.blurred(x, y) = (sum + 32768) >> 16;
}

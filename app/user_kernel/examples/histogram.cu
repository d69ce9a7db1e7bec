// A histogram, about atomics and then private copies. Open Trace, and climb the ladder.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

// Every pixel adds to global memory. Neighbours are alike, so a warp's lanes collide.
__global__ void naive(const unsigned char* in, unsigned* counts, int width, int height, int bins) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) atomicAdd(&counts[in[y * width + x] * bins / 256], 1);
}

// A block counts its tile in a copy of its own, and then adds that to global memory. The copy
// costs the same for any tile, so a larger one pays.
template <int rows_per_thread>
__global__ void privately(const unsigned char* in, unsigned* counts, int width, int height,
                          int bins) {
  extern __shared__ unsigned own[];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  for (int bin = thread; bin < bins; bin += threads) own[bin] = 0;
  __syncthreads();

  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  for (int row = 0; row < rows_per_thread; ++row) {
    const int y = (blockIdx.y * rows_per_thread + row) * blockDim.y + threadIdx.y;
    if (x < width && y < height) atomicAdd(&own[in[y * width + x] * bins / 256], 1);
  }
  __syncthreads();

  for (int bin = thread; bin < bins; bin += threads) {
    if (own[bin] > 0) atomicAdd(&counts[bin], own[bin]);
  }
}

constexpr void describe(ks::Operation& op) {
  const auto in = op.gray_input();
  const auto bins = op.whole("bins", {.least = 2, .most = 256, .initial = 256});
  const auto counts = op.array_output<unsigned>(bins);

  op.rung("naive", "An atomic in global memory for each pixel.");
  op.zero(counts);
  op.launch<naive>({.over = in}, in, counts, in.width, in.height, bins);

  op.rung("private", "Each block counts in shared memory first.");
  op.zero(counts);
  op.launch<privately<1>>({.over = in, .shared_bytes = 4 * bins}, in, counts, in.width, in.height,
                          bins);

  op.rung("tall", "Gives a thread 32 rows, so that there are fewer copies to add.");
  op.zero(counts);
  op.launch<privately<32>>(
      {.over = in, .tile = {op.block.width, 32 * op.block.height}, .shared_bytes = 4 * bins}, in,
      counts, in.width, in.height, bins);
}

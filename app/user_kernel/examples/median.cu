// A median filter, about reusing what was read. Open Trace, and climb the ladder.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

// Past the border, the edge pixel repeats.
__device__ int pixel_at(const unsigned char* in, int width, int height, int x, int y) {
  return in[max(0, min(y, height - 1)) * width + max(0, min(x, width - 1))];
}

// The median is the largest level with at most half of the window below it. This finds it a bit at
// a time, and so looks at the window eight times.
template <class Window>
__device__ int median_of(int size, Window at) {
  int median = 0;
  for (int bit = 128; bit > 0; bit /= 2) {
    int below = 0;
    for (int j = 0; j < size; ++j) {
      for (int i = 0; i < size; ++i) below += at(i, j) < median + bit;
    }
    if (below <= size * size / 2) median += bit;
  }
  return median;
}

// Every look goes to global memory, with the border's arithmetic.
__global__ void naive(const unsigned char* in, unsigned char* out, int width, int height,
                      int size) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = median_of(size, [&](int i, int j) {
    return pixel_at(in, width, height, x + i - size / 2, y + j - size / 2);
  });
}

// A block reads its pixels and their halo once, and its threads share them. This returns the
// thread's window.
__device__ auto window_in_tile(const unsigned char* in, int width, int height, int size) {
  extern __shared__ unsigned char tile[];
  const int columns = blockDim.x + size - 1;
  const int rows = blockDim.y + size - 1;
  const int left = blockIdx.x * blockDim.x;
  const int top = blockIdx.y * blockDim.y;
  for (int j = threadIdx.y; j < rows; j += blockDim.y) {
    for (int i = threadIdx.x; i < columns; i += blockDim.x) {
      tile[j * columns + i] = pixel_at(in, width, height, left + i - size / 2, top + j - size / 2);
    }
  }
  __syncthreads();
  const unsigned char* window = tile + threadIdx.y * columns + threadIdx.x;
  return [=](int i, int j) { return window[j * columns + i]; };
}

// The loads have moved to shared memory, but there are as many.
__global__ void tiled(const unsigned char* in, unsigned char* out, int width, int height,
                      int size) {
  const auto window = window_in_tile(in, width, height, size);
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = median_of(size, window);
}

// Registers cannot be indexed, so the size must be known when compiling.
template <int size, class Window>
__device__ int median_in_registers(Window at) {
  int window[size][size];
  for (int j = 0; j < size; ++j) {
    for (int i = 0; i < size; ++i) window[j][i] = at(i, j);
  }
  return median_of(size, [&](int i, int j) { return window[j][i]; });
}

// A thread loads its window once, for all eight looks.
__global__ void kept(const unsigned char* in, unsigned char* out, int width, int height, int size) {
  const auto window = window_in_tile(in, width, height, size);
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = size == 3   ? median_in_registers<3>(window)
                       : size == 5 ? median_in_registers<5>(window)
                                   : median_of(size, window);
}

constexpr void describe(ks::Operation& op) {
  const auto in = op.gray_input();
  const auto size = op.odd("size", {.least = 3, .most = 15, .initial = 5});
  const auto out = op.output<unsigned char>(in.width, in.height);

  op.rung("naive", "Reads each window from global memory, eight times.");
  op.launch<naive>({.over = in}, in, out, in.width, in.height, size);

  op.rung("tiled", "Reads a block's pixels once, into shared memory.");
  const auto tile_bytes = (op.block.width + size - 1) * (op.block.height + size - 1);
  op.launch<tiled>({.over = in, .shared_bytes = tile_bytes}, in, out, in.width, in.height, size);

  op.rung("kept", "Up to size 5, keeps each window in registers.");
  op.launch<kept>({.over = in, .shared_bytes = tile_bytes}, in, out, in.width, in.height, size);
}

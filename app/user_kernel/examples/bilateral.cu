// A bilateral filter, which smooths a picture and keeps its edges. Each pixel becomes a mean of its
// 9x9 window, weighted by how near a neighbour is and how alike. Each rung answers the verdict on
// the rung before.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

constexpr int radius = 4;
constexpr int side = 2 * radius + 1;

using In = ks::Image<const unsigned char>;
using Out = ks::Image<unsigned char>;

// Past the border, the edge pixel repeats.
__device__ int pixel_at(In in, int x, int y) {
  return in(ks::repeat(x, in.width), ks::repeat(y, in.height));
}

// The formula as it is written.
__global__ void naive(In in, Out out, float space, float range) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;
  float sum = 0;
  float weights = 0;
  for (int j = -radius; j <= radius; ++j) {
    for (int i = -radius; i <= radius; ++i) {
      const float value = pixel_at(in, x + i, y + j);
      const float change = value - in(x, y);
      const float weight =
          expf(-(i * i + j * j) / (2 * space * space) - change * change / (2 * range * range));
      sum += weight * value;
      weights += weight;
    }
  }
  out(x, y) = __float2int_rn(sum / weights);
}

// The exponent for each place in the window, in base 2. It is the same for every pixel.
__constant__ float nearness[side][side];

__global__ void make_nearness(ks::Image<float> table, float space) {
  const int i = threadIdx.x - radius;
  const int j = threadIdx.y - radius;
  table(threadIdx.x, threadIdx.y) = -1.442695F * (i * i + j * j) / (2 * space * space);
}

// Of the window whose pixels `at` gives, with no division for a neighbour.
template <class Window>
__device__ int weighted_mean(Window at, float likeness) {
  const float centre = at(radius, radius);
  float sum = 0;
  float weights = 0;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      const float change = at(i, j) - centre;
      float weight = 0;
      asm("ex2.approx.ftz.f32 %0, %1;"
          : "=f"(weight)
          : "f"(nearness[j][i] + likeness * change * change));
      sum += weight * change;
      weights += weight;
    }
  }
  return __float2int_rn(centre + sum / weights);
}

__global__ void hoisted(In in, Out out, float likeness) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;
  const auto at = [&](int i, int j) -> float {
    return pixel_at(in, x + i - radius, y + j - radius);
  };
  out(x, y) = weighted_mean(at, likeness);
}

// A block finds each of its pixels once, and turns it into a float once.
__global__ void tiled(In in, Out out, float likeness) {
  extern __shared__ float tile[];
  const int columns = blockDim.x + side - 1;
  const int left = blockIdx.x * blockDim.x;
  const int top = ks::block_row() * blockDim.y;
  for (int j = threadIdx.y; j < blockDim.y + side - 1; j += blockDim.y) {
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
      tile[j * columns + i] = pixel_at(in, left + i - radius, top + j - radius);
  }
  __syncthreads();
  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (!out.contains(x, y)) return;
  const float* window = tile + threadIdx.y * columns + threadIdx.x;
  out(x, y) = weighted_mean([&](int i, int j) { return window[j * columns + i]; }, likeness);
}

constexpr void describe(ks::Operation& op) {
  const auto in = op.gray_input();
  const auto space =
      op.real("space", {.least = 0.5, .most = 4, .initial = 1.5, .help = "Sigma, in pixels"});
  const auto range =
      op.real("range", {.least = 1, .most = 100, .initial = 25, .help = "Sigma, in gray levels"});
  // Other arithmetic may round a pixel the other way.
  const auto out = op.output<unsigned char>(in.width, in.height, {.absolute = 1});

  op.setup([&] {
    const auto table = op.scratch<float>(side, side);
    op.launch<make_nearness>({.block = table}, table, space);
    op.copy_to<nearness>(table);
  });
  const auto likeness = -1.442695 / (2 * range * range);

  op.rung("naive", "Divides twice, and calls expf, for each neighbour.");
  op.launch<naive>({.over = out}, in, out, space, range);

  op.rung("hoisted", "Takes the divisions out of the loop, and uses the GPU's own exponential.");
  op.launch<hoisted>({.over = out}, in, out, likeness);

  op.rung("tiled", "Keeps a block's pixels in shared memory, as floats.");
  const auto floats = (op.block.width + side - 1) * (op.block.height + side - 1);
  op.launch<tiled>({.over = out, .shared_bytes = 4 * floats}, in, out, likeness);
}

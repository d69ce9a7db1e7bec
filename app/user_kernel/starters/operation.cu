// An operation of your own. This one brightens: change it into yours.
// Each save recompiles this file, times every rung and checks it against the first.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

// Plain CUDA. Rows follow each other with no gap.
__global__ void naive(const unsigned char* in, unsigned char* out, int width, int height, int add) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = min(255, in[y * width + x] + add);
}

// Four pixels in each load, and the last few one by one.
__global__ void packed(const unsigned char* in, unsigned char* out, int pixels, int add) {
  const int first = 4 * ((blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
  if (first + 4 <= pixels) {
    const unsigned four = *reinterpret_cast<const unsigned*>(in + first);
    *reinterpret_cast<unsigned*>(out + first) = __vaddus4(four, add * 0x01010101U);
  } else {
    for (int i = first; i < pixels; ++i) out[i] = min(255, in[i] + add);
  }
}

// What the operation reads and writes, its sliders, and how each rung is launched.
constexpr void describe(ks::Operation& op) {
  const auto in = op.gray_input();  // or rgb_input, rgba_input or ids_input
  const auto add = op.whole("add", {.least = 0, .most = 255, .initial = 60});  // or odd or real
  const auto out = op.output<unsigned char>(in.width, in.height);              // or array_output

  // The first rung defines the right answer. Its grid has a thread for each pixel of the input.
  op.rung("naive", "A thread for each pixel.");
  op.launch<naive>({.over = in}, in, out, in.width, in.height, add);

  // A tile is one block's share of the work, and op.block is the shape that the sliders set.
  op.rung("packed", "A thread for each four pixels.");
  const auto pixels = in.width * in.height;
  const auto threads = op.block.width * op.block.height;
  op.launch<packed>({.over = {pixels}, .tile = {4 * threads}}, in, out, pixels, add);
}

// Gray, with one thread for each pixel.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: give a thread 4 pixels, load them as 32-bit words and store them as one. With
// op.align_rows(4), a wide load or store at a row's end is safe.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

__global__ void kernel(ks::Image<const uchar3> in, ks::Image<ks::u8> out, bool fast_weights) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!in.contains(x, y)) return;

  const auto [red, green, blue] = in(x, y);
  out(x, y) = fast_weights ? (77 * red + 150 * green + 29 * blue) >> 8
                           : (9798 * red + 19235 * green + 3735 * blue + 16384) >> 15;
}

constexpr void describe(ks::Operation& op) {
  op.redo("gray");
  const auto in = op.rgb_input();
  const auto out = op.output<ks::u8>(in.width, in.height);

  op.rung("mine");
  op.launch<kernel>({.over = in}, in, out, op.parameter("weights"));
}

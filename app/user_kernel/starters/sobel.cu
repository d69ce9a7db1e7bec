// The Sobel gradient's magnitude, with one thread for each pixel.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: give a thread a column of 8 pixels and keep the rows above in registers, or share a tile:
// a launch's `.shared_bytes` sizes `extern __shared__ ks::u8 tile[]`.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

__global__ void kernel(ks::Image<const ks::u8> in, ks::Image<ks::u8> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!in.contains(x, y)) return;

  // The neighbour i to the right and j below.
  const auto at = [&](int i, int j) -> int {
    return in(ks::reflect(x + i, in.width), ks::reflect(y + j, in.height));
  };
  const int dx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
  const int dy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
  out(x, y) = min(255, __float2int_rn(sqrtf(dx * dx + dy * dy)));
}

constexpr void describe(ks::Operation& op) {
  op.redo("sobel");
  const auto in = op.gray_input();
  const auto out = op.output<ks::u8>(in.width, in.height);

  op.rung("mine");
  op.launch<kernel>({.over = in}, in, out);
}

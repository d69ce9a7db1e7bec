// Erode, dilate, open and close, with one thread for each pixel.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: a square is a pass along the rows and then one down the columns.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

// The least or the greatest value under the element. What lies outside the image is left out.
__global__ void pick(ks::Image<const ks::u8> in, ks::Image<ks::u8> out, int radius, bool is_disc,
                     bool greatest) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!in.contains(x, y)) return;

  int picked = in(x, y);
  for (int j = -radius; j <= radius; ++j) {
    const int reach = is_disc ? __float2int_rn(sqrtf(radius * radius - j * j)) : radius;
    for (int i = -reach; i <= reach; ++i) {
      if (!in.contains(x + i, y + j)) continue;
      picked = greatest ? max(picked, in(x + i, y + j)) : min(picked, in(x + i, y + j));
    }
  }
  out(x, y) = picked;
}

constexpr void describe(ks::Operation& op) {
  op.redo("morph");
  const auto in = op.gray_input();
  const auto out = op.output<ks::u8>(in.width, in.height);
  const auto radius = op.parameter("size") / 2;
  const auto is_disc = op.parameter("shape");
  const auto action = op.parameter("action");
  enum { erode, dilate, open, close };

  op.rung("mine");
  op.when(action < open,
          [&] { op.launch<pick>({.over = in}, in, out, radius, is_disc, action == dilate); });
  op.when(action >= open, [&] {
    const auto between = op.scratch<ks::u8>(in.width, in.height);
    op.launch<pick>({.over = in}, in, between, radius, is_disc, action == close);
    op.launch<pick>({.over = in}, between, out, radius, is_disc, action == open);
  });
}

// Gaussian blur, with one thread for each pixel.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: unroll the loops for radius 2, skip ks::reflect away from the border, or let a thread
// walk down several rows and reuse their sums.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

// 2 radius + 1 integers that sum to 256, for rows and columns alike.
__constant__ int taps[31];

// OpenCV's taps. Small sizes have fixed ones, and otherwise each passes its rounding error inwards.
__global__ void make_taps(int* all, int size, double sigma) {
  const int fixed[5][4] = {{}, {64}, {16, 64}, {8, 28, 56}, {4, 13, 30, 51}};
  const int radius = size / 2;
  const auto sample = [&](int i) {
    const double distance = (radius - i) / (sigma > 0 ? sigma : 0.15 * size + 0.35);
    return exp(-0.5 * distance * distance);
  };
  double side = 0;
  for (int i = 0; i < radius; ++i) side += sample(i);
  double carried = 0;
  all[radius] = 256;
  for (int i = 0; i < radius; ++i) {
    const double wanted = 256 * sample(i) / (2 * side + 1) + carried;
    all[i] = all[size - 1 - i] =
        sigma == 0 && size <= 9 ? fixed[radius][i] : __double2int_rn(wanted);
    carried = wanted - all[i];
    all[radius] -= 2 * all[i];
  }
}

__global__ void kernel(ks::Image<const ks::u8> in, ks::Image<ks::u8> out, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!in.contains(x, y)) return;

  int sum = 0;
  for (int j = -radius; j <= radius; ++j) {
    const ks::u8* row = in.row(ks::reflect(y + j, in.height));
    int row_sum = 0;
    for (int i = -radius; i <= radius; ++i) {
      row_sum += taps[radius + i] * row[ks::reflect(x + i, in.width)];
    }
    sum += taps[radius + j] * row_sum;
  }
  // The exact answer rounds once, here.
  out(x, y) = (sum + 32768) >> 16;
}

constexpr void describe(ks::Operation& op) {
  op.redo("blur");
  const auto in = op.gray_input();
  const auto out = op.output<ks::u8>(in.width, in.height);
  const auto size = op.parameter("size");
  op.setup([&] {
    const auto made = op.scratch<int>(size);
    op.launch<make_taps>({.block = {1, 1}}, made, size, op.parameter("sigma"));
    op.copy_to<taps>(made);
  });

  op.rung("mine");
  op.launch<kernel>({.over = in}, in, out, size / 2);
}

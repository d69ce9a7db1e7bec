// Canny, with one thread for each pixel. Its edges grow a pixel at a time, until they stop.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: compute each gradient once, or follow an edge across a whole block before asking for
// another pass.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

using Gray = ks::Image<const ks::u8>;

__device__ int2 gradient(Gray in, int x, int y) {
  // The neighbour i to the right and j below.
  const auto at = [&](int i, int j) -> int {
    return in(ks::repeat(x + i, in.width), ks::repeat(y + j, in.height));
  };
  return {at(1, -1) - at(-1, -1) + 2 * (at(1, 0) - at(-1, 0)) + at(1, 1) - at(-1, 1),
          at(-1, 1) - at(-1, -1) + 2 * (at(0, 1) - at(0, -1)) + at(1, 1) - at(1, -1)};
}

__device__ int magnitude(Gray in, bool l2, int x, int y) {
  if (!in.contains(x, y)) return 0;
  const int2 g = gradient(in, x, y);
  return l2 ? g.x * g.x + g.y * g.y : abs(g.x) + abs(g.y);
}

// Whether m beats both neighbours along the gradient. 13573 and 79109 are the tangents of 22.5
// and 67.5 degrees, times 32768.
__device__ bool is_maximum(Gray in, bool l2, int x, int y, int m) {
  const auto at = [&](int i, int j) { return magnitude(in, l2, x + i, y + j); };
  const int2 g = gradient(in, x, y);
  if (32768 * abs(g.y) < 13573 * abs(g.x)) return m > at(-1, 0) && m >= at(1, 0);
  if (32768 * abs(g.y) > 79109 * abs(g.x)) return m > at(0, -1) && m >= at(0, 1);
  const int side = (g.x ^ g.y) >= 0 ? 1 : -1;
  return m > at(-side, -1) && m > at(side, 1);
}

// `low` and `high` are in the magnitude's units, so squared for L2.
__global__ void classify(Gray in, ks::Image<ks::u8> edges, ks::Image<ks::u8> weak, int low,
                         int high, bool l2) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!in.contains(x, y)) return;

  const int m = magnitude(in, l2, x, y);
  const bool candidate = m > low && is_maximum(in, l2, x, y, m);
  edges(x, y) = candidate && m > high ? 255 : 0;
  weak(x, y) = candidate && m <= high ? 1 : 0;
}

// A weak candidate beside an edge joins it, and asks for another pass.
__global__ void grow(ks::Image<ks::u8> edges, ks::Image<ks::u8> weak, unsigned* again) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = ks::block_row() * blockDim.y + threadIdx.y;
  if (!weak.contains(x, y) || weak(x, y) == 0) return;

  for (int j = y - 1; j <= y + 1; ++j) {
    for (int i = x - 1; i <= x + 1; ++i) {
      if (!edges.contains(i, j) || edges(i, j) == 0) continue;
      edges(x, y) = 255;
      weak(x, y) = 0;
      *again = 1;
      return;
    }
  }
}

constexpr void describe(ks::Operation& op) {
  op.redo("canny");
  const auto in = op.gray_input();
  const auto edges = op.output<ks::u8>(in.width, in.height);
  const auto weak = op.scratch<ks::u8>(in.width, in.height);
  const auto low = op.parameter("low");
  const auto high = op.parameter("high");
  const auto l2 = op.parameter("l2");
  const auto in_units = [&](ks::Number threshold) {
    const auto capped = min(threshold, 32767);
    return l2 * capped * capped + !l2 * capped;
  };

  op.rung("mine");
  op.launch<classify>({.over = in}, in, edges, weak, in_units(min(low, high)),
                      in_units(max(low, high)), l2);
  op.repeat_until_clear(
      [&](auto again, auto /*pass*/) { op.launch<grow>({.over = in}, edges, weak, again); });
}

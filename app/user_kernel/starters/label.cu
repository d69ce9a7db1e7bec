// A mask's connected components, by union-find with one thread for each pixel.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: join runs of pixels rather than pixels, or give each row a warp to number its roots.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

// A component is a tree of its pixels' indices, whose root is the first in raster order.
using Forest = ks::Image<int>;
constexpr int no_parent = -1;

__device__ int2 own_pixel() {
  return make_int2(blockIdx.x * blockDim.x + threadIdx.x,
                   ks::block_row() * blockDim.y + threadIdx.y);
}

__device__ int root_of(const volatile int* parents, int pixel) {
  while (parents[pixel] != pixel) pixel = parents[pixel];
  return pixel;
}

// Hangs the later root under the earlier. If another thread has just moved it, starts again there.
__device__ void unite(int* parents, int a, int b) {
  while (true) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    if (a == b) return;
    const int later = max(a, b);
    b = min(a, b);
    a = atomicMin(&parents[later], b);
    if (a == later) return;
  }
}

__global__ void init_forest(ks::Image<const ks::u8> mask, Forest forest, bool invert) {
  const auto [x, y] = own_pixel();
  if (!mask.contains(x, y)) return;
  forest(x, y) = (mask(x, y) != 0) != invert ? y * mask.width + x : no_parent;
}

__global__ void join(Forest forest, int connectivity) {
  const auto [x, y] = own_pixel();
  if (!forest.contains(x, y) || forest(x, y) == no_parent) return;
  const int2 earlier[] = {{x - 1, y}, {x, y - 1}, {x - 1, y - 1}, {x + 1, y - 1}};
  for (int n = 0; n < connectivity / 2; ++n) {
    const auto [i, j] = earlier[n];
    if (forest.contains(i, j) && forest(i, j) != no_parent) {
      unite(forest.data, y * forest.width + x, j * forest.width + i);
    }
  }
}

// Components are numbered in the order of their roots. These three count them along the rows.

__global__ void count_roots(Forest forest, unsigned* roots) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y >= forest.height) return;
  unsigned count = 0;
  for (int x = 0; x < forest.width; ++x) count += forest(x, y) == y * forest.width + x;
  roots[y] = count;
}

// Leaves each row the number of roots above it.
__global__ void add_up(unsigned* roots, int rows, unsigned* count) {
  unsigned above = 0;
  for (int y = 0; y < rows; ++y) {
    const unsigned own = roots[y];
    roots[y] = above;
    above += own;
  }
  *count = above;
}

__global__ void number_roots(Forest forest, const unsigned* roots, ks::Image<unsigned> labels) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y >= forest.height) return;
  unsigned label = roots[y];
  for (int x = 0; x < forest.width; ++x) {
    if (forest(x, y) == y * forest.width + x) labels(x, y) = ++label;
  }
}

__global__ void spread(Forest forest, ks::Image<unsigned> labels) {
  const auto [x, y] = own_pixel();
  if (!forest.contains(x, y) || forest(x, y) == y * forest.width + x) return;
  labels(x, y) = forest(x, y) == no_parent ? 0 : labels.data[root_of(forest.data, forest(x, y))];
}

constexpr void describe(ks::Operation& op) {
  op.redo("label");
  const auto mask = op.gray_input();
  const auto labels = op.output<unsigned>(mask.width, mask.height);
  const auto count = op.figures();
  const auto forest = op.scratch<int>(mask.width, mask.height);
  const auto roots = op.scratch<unsigned>(mask.height);
  const ks::Grid each_row{.over = {mask.height}, .block = {32}};

  op.rung("mine");
  op.launch<init_forest>({.over = mask}, mask, forest, op.parameter("invert"));
  op.launch<join>({.over = mask}, forest, op.parameter("connectivity"));
  op.launch<count_roots>(each_row, forest, roots);
  op.launch<add_up>({.block = {1}}, roots, mask.height, count);
  op.launch<number_roots>(each_row, forest, roots, labels);
  op.launch<spread>({.over = mask}, forest, labels);
}

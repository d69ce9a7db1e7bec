// Filling holes and removing objects, by union-find with one thread for each pixel.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: add a whole run of pixels to its root's area at once.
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

// Kept at each root's index.
struct Part {
  unsigned area;
  bool at_border;
};

// Also leaves each pixel straight under its root.
__global__ void measure(Forest forest, Part* parts) {
  const auto [x, y] = own_pixel();
  if (!forest.contains(x, y) || forest(x, y) == no_parent) return;
  const int root = forest(x, y) = root_of(forest.data, forest(x, y));
  atomicAdd(&parts[root].area, 1);
  if (!forest.contains(x - 1, y - 1) || !forest.contains(x + 1, y + 1))
    parts[root].at_border = true;
}

__global__ void copy_mask(ks::Image<const ks::u8> mask, ks::Image<ks::u8> cleaned) {
  const auto [x, y] = own_pixel();
  if (mask.contains(x, y)) cleaned(x, y) = mask(x, y) != 0 ? 255 : 0;
}

// A limit of -1 takes every hole.
__global__ void fill_holes(Forest forest, const Part* parts, ks::Image<ks::u8> cleaned,
                           long long limit) {
  const auto [x, y] = own_pixel();
  if (!forest.contains(x, y) || forest(x, y) == no_parent) return;
  const Part part = parts[forest(x, y)];
  if (!part.at_border && (limit < 0 || part.area <= limit)) cleaned(x, y) = 255;
}

// The larger the better, and then the earlier.
__device__ ks::u64 rank_of(int root, Part part) {
  return ks::u64{part.area} << 32 | ~static_cast<unsigned>(root);
}

__global__ void remove_objects(Forest forest, const Part* parts, ks::Image<ks::u8> cleaned,
                               unsigned specks, bool clear_border, ks::u64* best) {
  const auto [x, y] = own_pixel();
  if (!forest.contains(x, y) || forest(x, y) == no_parent) return;
  const int root = forest(x, y);
  if (parts[root].area <= specks || (clear_border && parts[root].at_border)) {
    cleaned(x, y) = 0;
  } else if (root == y * forest.width + x) {
    atomicMax(best, rank_of(root, parts[root]));
  }
}

__global__ void keep_best(Forest forest, const Part* parts, ks::Image<ks::u8> cleaned,
                          const ks::u64* best) {
  const auto [x, y] = own_pixel();
  if (!forest.contains(x, y) || forest(x, y) == no_parent) return;
  if (rank_of(forest(x, y), parts[forest(x, y)]) != *best) cleaned(x, y) = 0;
}

constexpr void describe(ks::Operation& op) {
  op.redo("clean");
  const auto mask = op.gray_input();
  const auto cleaned = op.output<ks::u8>(mask.width, mask.height);
  const auto holes = op.parameter("holes");
  const auto specks = op.parameter("specks");
  const auto clear_border = op.parameter("clear_border");
  const auto keep_largest = op.parameter("keep_largest");
  const auto connectivity = op.parameter("connectivity");
  const auto forest = op.scratch<int>(mask.width, mask.height);
  const auto parts = op.scratch<Part>(mask.width, mask.height);
  const auto best = op.scratch<ks::u64>(1);
  const ks::Grid each_pixel{.over = mask};

  // The background has the other connectivity.
  const auto find_parts = [&](bool of_background) {
    op.launch<init_forest>(each_pixel, cleaned, forest, of_background);
    op.launch<join>(each_pixel, forest, of_background ? 12 - connectivity : connectivity);
    op.zero(parts);
    op.launch<measure>(each_pixel, forest, parts);
  };

  op.rung("mine");
  op.launch<copy_mask>(each_pixel, mask, cleaned);
  op.when(holes, [&] {
    find_parts(true);
    op.launch<fill_holes>(each_pixel, forest, parts, cleaned, holes);
  });
  op.when(specks + clear_border + keep_largest, [&] {
    find_parts(false);
    op.zero(best);
    op.launch<remove_objects>(each_pixel, forest, parts, cleaned, specks, clear_border, best);
  });
  op.when(keep_largest, [&] { op.launch<keep_best>(each_pixel, forest, parts, cleaned, best); });
}

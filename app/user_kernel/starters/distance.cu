// Each pixel's distance to the background, by a search of its column and then of its row.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: keep a row's rises in shared memory, or a column's pixels as bits.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

// The rise in a column with no background. Its square is above every real squared distance.
constexpr unsigned endless = 46340;

__device__ int2 own_pixel() {
  return make_int2(blockIdx.x * blockDim.x + threadIdx.x,
                   ks::block_row() * blockDim.y + threadIdx.y);
}

// A pixel's rise is how far up or down its column the nearest background is.
__global__ void search_columns(ks::Image<const ks::u8> mask, ks::Image<unsigned> rises) {
  const auto [x, y] = own_pixel();
  if (!mask.contains(x, y)) return;
  const auto is_background = [&mask](int i, int j) {
    return mask.contains(i, j) && mask(i, j) == 0;
  };
  int rise = 0;
  while (rise < mask.height && !is_background(x, y - rise) && !is_background(x, y + rise)) ++rise;
  rises(x, y) = rise < mask.height ? rise : endless;
}

__global__ void search_rows(ks::Image<unsigned> rises, ks::Image<float> distances) {
  const auto [x, y] = own_pixel();
  if (!rises.contains(x, y)) return;
  unsigned best = endless * endless;
  for (int step = 0; step < rises.width && static_cast<unsigned>(step * step) < best; ++step) {
    const unsigned rise = min(rises(max(x - step, 0), y), rises(min(x + step, rises.width - 1), y));
    best = min(best, step * step + rise * rise);
  }
  // A float does not hold every square, so the root is taken of a double.
  distances(x, y) = best < endless * endless ? static_cast<float>(sqrt(static_cast<double>(best)))
                                             : __int_as_float(0x7f800000);  // infinity
}

constexpr void describe(ks::Operation& op) {
  op.redo("distance");
  const auto mask = op.gray_input();
  const auto distances = op.output<float>(mask.width, mask.height, {.absolute = 0});
  const auto rises = op.scratch<unsigned>(mask.width, mask.height);

  op.rung("mine");
  op.launch<search_columns>({.over = mask}, mask, rises);
  op.launch<search_rows>({.over = mask}, rises, distances);
}

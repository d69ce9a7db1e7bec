// A cut at one level, at Otsu's or Li's, or at each pixel's local mean, with one thread for each
// pixel.
//
// Each save recompiles this file, then times it and checks it against the reference.
// To try: cut 16 pixels a thread, or count each block's histogram in shared memory first.
#define KERNELSCOPE_FORMAT 2
#include <kernelscope.cuh>

using Gray = ks::Image<const ks::u8>;

__device__ int2 own_pixel() {
  return make_int2(blockIdx.x * blockDim.x + threadIdx.x,
                   ks::block_row() * blockDim.y + threadIdx.y);
}

// A level of -1 is Otsu's and one of -2 is Li's, which `used` holds by now.
__global__ void cut(Gray gray, ks::Image<ks::u8> mask, int level, bool invert, unsigned* used) {
  const auto [x, y] = own_pixel();
  if (!gray.contains(x, y)) return;
  if (level < 0) {
    level = *used;
  } else if (x == 0 && y == 0) {
    *used = level;
  }
  mask(x, y) = (gray(x, y) > level) != invert ? 255 : 0;
}

__global__ void count_levels(Gray gray, unsigned* counts) {
  const auto [x, y] = own_pixel();
  if (gray.contains(x, y)) atomicAdd(&counts[gray(x, y)], 1);
}

// Splits often tie but for rounding, so the order of this arithmetic is part of the answer, and
// __dmul_rn keeps a product from being fused into the sum after it.
__global__ void find_otsu(const unsigned* counts, double pixels, unsigned* used) {
  constexpr double least_share = 0x1p-23;
  const double per_pixel = 1 / pixels;
  double sum = 0;
  for (int level = 0; level < 256; ++level) sum += 1.0 * level * counts[level];
  const double mean = __dmul_rn(sum, per_pixel);

  double dark = 0;
  double dark_mean = 0;
  double best = 0;
  *used = 0;
  for (int level = 0; level < 256; ++level) {
    const double share = __dmul_rn(counts[level], per_pixel);
    dark_mean = __dmul_rn(dark_mean, dark);
    dark += share;
    const double light = 1 - dark;
    if (dark < least_share || light < least_share) continue;
    dark_mean = (dark_mean + __dmul_rn(level, share)) / dark;
    const double gap = dark_mean - (mean - __dmul_rn(dark, dark_mean)) / light;
    const double variance = dark * light * gap * gap;
    if (variance > best) *used = level;
    best = max(best, variance);
  }
}

// Values count from the least.
__global__ void find_li(const unsigned* counts, unsigned* used) {
  int least = 0;
  while (counts[least] == 0) ++least;
  const auto mean_of = [&](int first, int last) {
    double pixels = 0;
    double sum = 0;
    for (int value = first; value <= last; ++value) {
      pixels += counts[least + value];
      sum += 1.0 * value * counts[least + value];
    }
    return sum / pixels;
  };
  double level = mean_of(0, 255 - least);
  for (double before = -1; fabs(level - before) > 0.5;) {
    before = level;
    const double dark = mean_of(0, static_cast<int>(level));
    if (dark == 0) break;
    const double light = mean_of(static_cast<int>(level) + 1, 255 - least);
    level = (dark - light) / (log(dark) - log(light));
  }
  *used = least + static_cast<int>(level);
}

// With no least level, that is -1.
__global__ void raise_level(int least, unsigned* used) {
  *used = max(static_cast<int>(*used), least);
}

__global__ void sum_rows(Gray gray, ks::Image<int> sums, int radius) {
  const auto [x, y] = own_pixel();
  if (!gray.contains(x, y)) return;
  int sum = 0;
  for (int i = -radius; i <= radius; ++i) sum += gray(ks::repeat(x + i, gray.width), y);
  sums(x, y) = sum;
}

__global__ void cut_at_means(Gray gray, ks::Image<const int> sums, ks::Image<ks::u8> mask,
                             int radius, int offset, bool invert) {
  const auto [x, y] = own_pixel();
  if (!gray.contains(x, y)) return;
  int sum = 0;
  for (int j = -radius; j <= radius; ++j) sum += sums(x, ks::repeat(y + j, gray.height));
  const int area = (2 * radius + 1) * (2 * radius + 1);
  mask(x, y) = (gray(x, y) > (sum + area / 2) / area - offset) != invert ? 255 : 0;
}

constexpr void describe(ks::Operation& op) {
  op.redo("threshold");
  const auto gray = op.gray_input();
  const auto mask = op.output<ks::u8>(gray.width, gray.height);
  const auto used = op.figures();  // the level
  const auto level = op.parameter("level");
  const auto invert = op.parameter("invert");
  const auto window = op.parameter("adaptive");

  op.rung("mine");
  op.when(level < 0, [&] {
    const auto counts = op.scratch<unsigned>(256);
    op.zero(counts);
    op.launch<count_levels>({.over = gray}, gray, counts);
    op.when(level == -1,
            [&] { op.launch<find_otsu>({.block = {1}}, counts, gray.width * gray.height, used); });
    op.when(level == -2, [&] { op.launch<find_li>({.block = {1}}, counts, used); });
    op.launch<raise_level>({.block = {1}}, op.parameter("least_level"), used);
  });
  op.when(window == 0, [&] { op.launch<cut>({.over = gray}, gray, mask, level, invert, used); });
  op.when(window > 0, [&] {
    const auto sums = op.scratch<int>(gray.width, gray.height);
    op.launch<sum_rows>({.over = gray}, gray, sums, window / 2);
    op.launch<cut_at_means>({.over = gray}, gray, sums, mask, window / 2, op.parameter("offset"),
                            invert);
  });
}

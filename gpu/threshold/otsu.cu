// Otsu's threshold on the GPU: a histogram, then the choice.
#include "gpu/threshold/otsu.cuh"

#include <bit>

#include "gpu/runtime/vectors.cuh"

namespace kernelscope::detail::threshold {
namespace {

constexpr int rows_per_thread = 4;

// A block lies within one image, as its counts are that image's.
__global__ void count_levels(Plane<const u8> images, u32* histograms) {
  __shared__ u32 counts[gray_levels];
  counts[thread_rank()] = 0;
  __syncthreads();

  const auto [block, image] =
      SideBySide::of(images, block_width() * vector_bytes).at(block_column());
  const Plane<const u8> gray = images.image(image);
  u32* const histogram = histograms + std::size_t{gray_levels} * image;
  const int x = (block * block_width() + thread_column()) * vector_bytes;
  const int top = grid_row() * rows_per_thread;
  const int columns = gray.width - x;
  Vector rows[rows_per_thread];
#pragma unroll
  for (int j = 0; j < rows_per_thread; ++j) {
    if (gray.contains(x, top + j)) rows[j] = load_vectors<1>(&gray(x, top + j), columns);
  }
#pragma unroll
  for (int j = 0; j < rows_per_thread; ++j) {
    if (top + j >= gray.height) break;
#pragma unroll
    for (int i = 0; i < vector_bytes; ++i) {
      if (i < columns) atomicAdd(&counts[rows[j].words[i / 4] >> (8 * (i % 4)) & 0xff], 1);
    }
  }
  __syncthreads();
  if (counts[thread_rank()] != 0) atomicAdd(&histogram[thread_rank()], counts[thread_rank()]);
}

// A block an image, as many at once as will fit, and a thread a level. Rounding decides ties, so
// the running mean must be taken in the reference's order, by one thread; the variances and their
// maximum need not be.
__global__ void __launch_bounds__(gray_levels, resident_threads / gray_levels)
    choose_threshold(const u32* histograms, double per_pixel, int* chosen, int spacing) {
  __shared__ double shares[gray_levels];
  __shared__ double dark_shares[gray_levels];
  __shared__ double dark_means[gray_levels];
  __shared__ u64 sum;
  __shared__ u64 best_variance;
  __shared__ int best_level;
  const int level = thread_rank();
  if (level == 0) {
    sum = best_variance = 0;
    best_level = gray_levels;
  }
  __syncthreads();
  wait_for_previous_kernel();
  const u32 count = histograms[std::size_t{gray_levels} * block_column() + level];
  shares[level] = rounded_product(count, per_pixel);
  __syncthreads();

  if (level == 0) {
    DarkClass dark;
#pragma unroll 4
    for (int i = 0; i < gray_levels; ++i) {
      dark.add(i, shares[i]);
      dark_shares[i] = dark.share;
      dark_means[i] = dark.mean;
    }
  } else {
    atomicAdd(&sum, u64{count} * level);
  }
  __syncthreads();

  // Doubles that are not negative are ordered like their bits.
  const double image_mean = rounded_product(static_cast<double>(sum), per_pixel);
  const u64 variance = __double_as_longlong(
      DarkClass{dark_shares[level], dark_means[level]}.variance_between(image_mean));
  atomicMax(&best_variance, variance);
  __syncthreads();
  if (variance == best_variance) atomicMin(&best_level, level);
  __syncthreads();
  if (level == 0) chosen[block_column() * spacing] = best_level;
}

}  // namespace

void Otsu::run(Plane<const u8> gray, int* levels, int spacing, const Context& context) const {
  const std::size_t counts = std::size_t{gray_levels} * gray.images;
  context.clear(histograms, counts * sizeof(u32));
  // A narrow image gets a narrow block, to leave few threads idle.
  const int across =
      std::min<int>(warp_size, std::bit_ceil<u32>(divide_up(gray.width, vector_bytes)));
  const BlockShape block{across, gray_levels / across};
  const Size tile{block.width * vector_bytes, block.height * rows_per_thread};
  const Size area = SideBySide::of(gray, tile.width).covering(gray.size(), tile.width);
  context.launch("histogram", count_levels, moving(tile_grid(area, block, tile), 1), gray,
                 histograms);
  context.launch("otsu", choose_threshold, starting_early(linear_grid(counts, gray_levels)),
                 histograms, 1.0 / static_cast<double>(context.image.pixels()), levels, spacing);
}

}  // namespace kernelscope::detail::threshold

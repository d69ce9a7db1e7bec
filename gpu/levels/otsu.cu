// Otsu's threshold on the GPU: a histogram, then the choice.
//
// Where splits tie, rounding decides, and so OpenCV's running mean must be taken in its order, by
// one thread. That is slow, and seldom needed: every split is first scored from exact sums, and one
// that leads by more than rounding could make up is the answer.
//
// Li's level is an iteration, in which each split leads to the next. So every split's step is
// worked out at once, and one thread only follows them.
#include "gpu/levels/otsu.cuh"

#include "gpu/device/scan.cuh"
#include "gpu/levels/each_vector.cuh"

namespace kernelscope::detail::levels {
namespace {

constexpr int max_threads = 1024;
constexpr int level_warps = gray_levels / warp_size;

// The blocks down the grid share an image, whose vectors they take in raster order.
__global__ void __launch_bounds__(max_threads)
    count_levels(Plane<const u8> images, u32* histograms) {
  __shared__ u32 counts[gray_levels];
  if (thread_rank() < gray_levels) counts[thread_rank()] = 0;
  __syncthreads();
  wait_and_admit_next_kernel();

  const auto count = [&](const Vector& pixels, int available) {
#pragma unroll
    for (int i = 0; i < vector_bytes; ++i) {
      atomicAdd(&counts[pixels.words[i / 4] >> (8 * (i % 4)) & 0xff], 1);
    }
    // Those past the row's end were counted as zeros.
    if (available < vector_bytes) atomicSub(&counts[0], vector_bytes - available);
  };
  each_vector(images.image(block_column()), blockIdx.y * blockDim.x + threadIdx.x,
              gridDim.y * blockDim.x, count);
  __syncthreads();
  u32* const own = histograms + (std::size_t{gridDim.y} * blockIdx.x + blockIdx.y) * gray_levels;
  if (thread_rank() < gray_levels) own[thread_rank()] = counts[thread_rank()];
}

// The whole block adds up that many histograms, four levels a thread.
__device__ void add_up(const u32* histograms, int count, u32* sums) {
  constexpr int threads_each = gray_levels / 4;
  uint4 own{};
#pragma unroll 10
  for (int i = thread_rank(); i < count * threads_each; i += block_threads()) {
    const uint4 four = reinterpret_cast<const uint4*>(histograms)[i];
    own = {own.x + four.x, own.y + four.y, own.z + four.z, own.w + four.w};
  }
  const Vector four = as_words(own);
  for (int i = 0; i < 4; ++i) {
    atomicAdd(&sums[thread_rank() % threads_each * 4 + i], four.words[i]);
  }
  __syncthreads();
}

// How far OpenCV's variance of any split can lie from the exact one, with room to spare. Its class
// sums are out by under 1e-10, and a variance by 510 times that. It also takes a class of less than
// FLT_EPSILON of the pixels for empty, which moves a variance by up to 255 * 510 times that share.
constexpr double rounding_margin = 1e-6;
constexpr double tiny_class_margin = 0.05;

// A block an image, and a thread a level. Any more threads only help to add up.
__global__ void __launch_bounds__(max_threads)
    choose_threshold(const u32* histograms, int shares, double per_pixel, Rule rule, int* chosen,
                     int spacing) {
  __shared__ u32 counts[gray_levels];
  __shared__ u32 filled[level_warps];
  __shared__ Totals warp_totals[level_warps];
  __shared__ DarkClass classes[gray_levels];
  __shared__ u64 best_variance[2];
  __shared__ int best_level;
  __shared__ int last_rival;
  const int level = thread_rank();
  const bool has_level = level < gray_levels;
  if (has_level) {
    counts[level] = 0;
    classes[level] = {};
  }
  if (level == 0) {
    best_variance[0] = best_variance[1] = last_rival = 0;
    best_level = gray_levels;
  }
  __syncthreads();
  wait_for_previous_kernel();
  add_up(histograms + std::size_t{gray_levels} * shares * blockIdx.x, shares, counts);
  if (!has_level) return;

  const u32 count = counts[level];
  Totals dark{warp_running_sum(count), warp_running_sum(u64{count} * level)};
  const u32 filled_levels = lanes_where(count != 0);
  if (lane() == warp_size - 1) {
    warp_totals[level / warp_size] = dark;
    filled[level / warp_size] = filled_levels;
  }
  __syncthreads();
  Totals all{};
  for (int warp = 0; warp < level_warps; ++warp) {
    if (warp == level / warp_size) dark = dark + all;
    all = all + warp_totals[warp];
  }
  const auto answer = [&](int found) {
    chosen[block_column() * spacing] = rule.raised(found, block_column());
  };
  if (rule.li) {
    __shared__ double steps[gray_levels];
    int word = 0;
    while (filled[word] == 0) ++word;
    const LiSteps image{all, word * warp_size + lowest_bit(filled[word])};
    steps[level] = image.after(dark);
    __syncthreads();
    if (level == 0) answer(image.level([&](int at) { return steps[at]; }));
    return;
  }
  const double smaller_share =
      fmin(static_cast<double>(dark.pixels), static_cast<double>(all.pixels - dark.pixels)) *
      per_pixel;
  const double score = score_of_split(dark, all, per_pixel);

  // Doubles that are not negative are ordered like their bits.
  const auto block_max = [](double value, u64& best) {
    const auto bits = static_cast<u64>(__double_as_longlong(value));
    if (lanes_max(all_lanes, bits >> 32) == bits >> 32) atomicMax(&best, bits);
    __syncthreads();
    return __longlong_as_double(static_cast<long long>(best));
  };
  const bool has_tiny_class =
      __syncthreads_or(smaller_share > 0 && smaller_share < 1.001 * FLT_EPSILON) != 0;
  const bool is_rival = score >= block_max(score, best_variance[0]) -
                                     (has_tiny_class ? tiny_class_margin : rounding_margin);
  if (is_rival) atomicMax(&last_rival, level);
  if (__syncthreads_count(is_rival) == 1) {
    if (is_rival) answer(level);
    return;
  }

  if (level == 0) walk_in_order({}, 0, last_rival, counts, filled, per_pixel, classes);
  __syncthreads();
  const double variance =
      classes[level].variance_between(rounded_product(static_cast<double>(all.sum), per_pixel));
  if (variance == block_max(variance, best_variance[1])) atomicMin(&best_level, level);
  __syncthreads();
  if (level == 0) answer(best_level);
}

}  // namespace

void Otsu::run(Plane<const u8> gray, int* levels, int spacing, const Context& context,
               const Rule& rule) const {
  const std::int64_t vectors = std::int64_t{divide_up(gray.width, vector_bytes)} * gray.height;
  const int spare = std::min(context.multiprocessors, int{max_sharing_blocks}) / gray.images;
  const int shares = std::max<int>(std::min<std::int64_t>(spare, vectors / gray_levels), 1);
  const int threads = std::clamp<int>(
      std::min<std::int64_t>(vectors / shares, max_threads) / gray_levels * gray_levels,
      gray_levels, max_threads);
  const Grid blocks{.blocks = dim3(gray.images, shares), .threads = dim3(threads)};
  context.launch("histogram", count_levels, moving(starting_early(blocks), 1), gray, histograms);
  const Grid images{.blocks = dim3(gray.images),
                    .threads = dim3(shares > 1 ? max_threads : gray_levels)};
  context.launch(rule.li ? "li" : "otsu", choose_threshold, starting_early(images), histograms,
                 shares, 1.0 / static_cast<double>(context.image.pixels()), rule, levels, spacing);
}

}  // namespace kernelscope::detail::levels

// Otsu's threshold over 65,536 levels, by the method of otsu.cu.
//
// The histogram does not fit a block's shared memory, so each block counts one part of the levels,
// and the image is read once for each part. The splits are then scored 1,024 levels to a block.
#include "gpu/levels/deep_otsu.cuh"

#include <bit>

#include "gpu/device/scan.cuh"
#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::levels::deep {
namespace {

using Contest = DeepOtsu::Contest;

constexpr int all_levels = levels_of<u16>;
constexpr int chunks = DeepOtsu::chunks;
constexpr int threads = DeepOtsu::chunk_levels;  // of every block here
constexpr int loads_in_flight = 4;

// The grid's x shares out an image's vectors, y is the part of the levels, and z the image.
__global__ void __launch_bounds__(threads)
    count_deep_levels(Plane<const u16> images, u32* histograms, u32 part_levels) {
  u32* const counts = dynamic_shared<u32>();
  for (u32 i = threadIdx.x; i < part_levels; i += threads) counts[i] = 0;
  __syncthreads();

  const Plane<const u8> gray = as_bytes(images.image(blockIdx.z));
  const u32 lowest = blockIdx.y * part_levels;
  const u32 columns = divide_up(gray.width, vector_bytes);
  const u32 vectors = columns * gray.height;
  const u32 step = gridDim.x * threads;
  for (u32 first = blockIdx.x * threads + threadIdx.x; first < vectors;
       first += loads_in_flight * step) {
    Vector loaded[loads_in_flight] = {};
    int available[loads_in_flight];
#pragma unroll
    for (int j = 0; j < loads_in_flight; ++j) {
      const u32 index = first + j * step;
      const int x = static_cast<int>(index % columns) * vector_bytes;
      available[j] = index < vectors ? gray.width - x : 0;
      if (available[j] > 0) loaded[j] = load_vectors<1>(&gray(x, index / columns), available[j]);
    }
#pragma unroll
    for (int j = 0; j < loads_in_flight; ++j) {
#pragma unroll
      for (int i = 0; i < vector_bytes / 2; ++i) {
        const u32 place = loaded[j].half(i) - lowest;
        if (2 * i < available[j] && place < part_levels) atomicAdd(&counts[place], 1);
      }
    }
  }
  __syncthreads();
  u32* const part = histograms + std::size_t{all_levels} * blockIdx.z + lowest;
  for (u32 i = threadIdx.x; i < part_levels; i += threads) {
    if (counts[i] != 0) atomicAdd(&part[i], counts[i]);
  }
}

struct RunningSum {
  u64 through;  // over this thread and those before it
  u64 total;
};

// The whole block calls these two.
__device__ RunningSum running_sum(u64 own) {
  __shared__ u64 warp_totals[warp_size];
  const int warp = thread_rank() / warp_size;
  const u64 within_warp = warp_running_sum(own);
  if (lane() == warp_size - 1) warp_totals[warp] = within_warp;
  __syncthreads();
  const u64 warps = warp_running_sum(warp_totals[lane()]);
  const u64 before_warp = __shfl_sync(all_lanes, warps, warp) - warp_totals[warp];
  __syncthreads();
  return {before_warp + within_warp, __shfl_sync(all_lanes, warps, warp_size - 1)};
}

__device__ u64 greatest(u64 own) {
  __shared__ u64 of_warps[warp_size];
  const auto of_warp = [](u64 value) {
    for (int distance = 1; distance < warp_size; distance *= 2) {
      value = max(value, __shfl_xor_sync(all_lanes, value, distance));
    }
    return value;
  };
  own = of_warp(own);
  if (lane() == 0) of_warps[thread_rank() / warp_size] = own;
  __syncthreads();
  own = of_warps[lane()];
  __syncthreads();
  return of_warp(own);
}

// Doubles that are not negative are ordered like their bits.
__device__ u64 bits_of(double score) { return static_cast<u64>(__double_as_longlong(score)); }
__device__ double score_of(u64 bits) { return __longlong_as_double(static_cast<long long>(bits)); }

// The lowest level among the threads that are chosen, of which there is at least one.
__device__ int lowest_level(bool is_chosen, int level) {
  return all_levels - static_cast<int>(greatest(is_chosen ? all_levels - level : 0));
}

// A thread a level. Every block adds up the whole histogram, which saves a launch.
__global__ void __launch_bounds__(threads)
    score_splits(const u32* histograms, u64 pixels, Contest* contests) {
  const u32* const counts = histograms + std::size_t{all_levels} * blockIdx.y;
  Totals before{};
  u64 sum = 0;
  int highest = 0;
#pragma unroll 16
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const int other = chunk * threads + thread_rank();
    const u64 count = counts[other];
    sum += count * other;
    if (count != 0) highest = other;
    if (chunk < block_column()) before = {before.pixels + count, before.sum + count * other};
  }
  const int level = grid_column();
  const u64 count = counts[level];
  Totals dark{running_sum(before.pixels).total, running_sum(before.sum).total};
  dark.pixels += running_sum(count).through;
  dark.sum += running_sum(count * level).through;

  Contest contest{};
  contest.sum = running_sum(sum).total;
  contest.highest = static_cast<int>(greatest(highest));
  const u64 score =
      bits_of(score_of_split(dark, {pixels, contest.sum}, 1.0 / static_cast<double>(pixels)));
  contest.best = greatest(score);
  contest.best_level = lowest_level(score == contest.best, level);
  contest.second = greatest(level == contest.best_level ? 0 : score);
  if (thread_rank() == 0) contests[chunks * blockIdx.y + blockIdx.x] = contest;
}

// The margins of otsu.cu, for any highest value. The errors of OpenCV's sums grow with the levels,
// with their size, and with the gap between the classes.
__device__ double margin_for(double highest, double per_pixel) {
  const bool may_have_tiny_class = per_pixel < 1.001 * FLT_EPSILON;
  return 1e-6 + highest * highest * (4e-15 * highest + (may_have_tiny_class ? 8e-7 : 0));
}

// A block an image.
__global__ void __launch_bounds__(threads)
    choose_deep_threshold(const u32* histograms, const Contest* contests, double per_pixel,
                          int* chosen, int spacing) {
  __shared__ u32 counts[threads];
  __shared__ u32 filled[threads / warp_size];
  __shared__ DarkClass classes[threads];
  const int rank = thread_rank();
  const Contest own = contests[chunks * blockIdx.x + rank % chunks];
  const double least = score_of(greatest(own.best)) - margin_for(own.highest, per_pixel);
  const bool is_rival = rank < chunks && score_of(own.best) >= least;
  const u64 rivals = is_rival ? (score_of(own.second) >= least ? 2 : 1) : 0;
  int& answer = chosen[block_column() * spacing];
  if (running_sum(rivals).total == 1) {
    if (is_rival) answer = own.best_level;
    return;
  }

  const int last =
      min(static_cast<int>(greatest(is_rival ? rank + 1 : 0)) * threads - 1, own.highest);
  const double image_mean = rounded_product(static_cast<double>(own.sum), per_pixel);
  DarkClass dark{};
  double best_variance = 0;
  int best_level = 0;
  for (int first = 0; first <= last; first += threads) {
    counts[rank] = histograms[std::size_t{all_levels} * blockIdx.x + first + rank];
    classes[rank] = {};
    const u32 filled_levels = lanes_where(counts[rank] != 0);
    if (lane() == 0) filled[rank / warp_size] = filled_levels;
    __syncthreads();
    if (rank == 0)
      dark = walk_in_order(dark, first, min(last - first, threads - 1), counts, filled, per_pixel,
                           classes);
    __syncthreads();
    if (const double variance = classes[rank].variance_between(image_mean);
        variance > best_variance) {
      best_variance = variance;
      best_level = first + rank;
    }
  }
  const u64 variance = bits_of(best_variance);
  best_level = lowest_level(variance == greatest(variance), best_level);
  if (rank == 0) answer = best_level;
}

}  // namespace
}  // namespace kernelscope::detail::levels::deep

namespace kernelscope::detail::levels {

void DeepOtsu::run(Plane<const u16> gray, int* levels, int spacing, const Context& context) const {
  constexpr int all_levels = deep::all_levels;
  const u32 part_levels =
      std::min<u32>(std::bit_floor(context.shared_bytes / sizeof(u32)), all_levels);
  const int parts = static_cast<int>(all_levels / part_levels);
  const std::int64_t pixels = context.image.pixels();
  const dim3 block(deep::threads);
  for (int first = 0; first < gray.images; first += most_images) {
    Plane<const u16> some = gray;
    some.data = gray.image(first).data;
    some.images = std::min(gray.images - first, int{most_images});
    // A block that had fewer pixels than levels would spend its time on clearing them.
    const auto shares = static_cast<u32>(std::max<std::int64_t>(
        std::min<std::int64_t>(context.multiprocessors / parts / some.images, pixels / part_levels),
        1));
    context.clear(histograms, sizeof(u32) * all_levels * some.images);
    const Grid counting{.blocks = dim3(shares, parts, some.images), .threads = block};
    context.launch("histogram", deep::count_deep_levels,
                   moving(with_shared(counting, sizeof(u32) * part_levels), 2), some, histograms,
                   part_levels);
    context.launch("otsu", deep::score_splits,
                   {.blocks = dim3(chunks, some.images), .threads = block}, histograms, pixels,
                   contests);
    context.launch("otsu", deep::choose_deep_threshold,
                   {.blocks = dim3(some.images), .threads = block}, histograms, contests,
                   1.0 / static_cast<double>(pixels), levels + std::ptrdiff_t{first} * spacing,
                   spacing);
  }
}

}  // namespace kernelscope::detail::levels

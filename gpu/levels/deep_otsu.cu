// Otsu's threshold over 65,536 levels, by the method of otsu.cu.
//
// The histogram does not fit a block's shared memory, so each block counts one part of the levels,
// and the image is read once for each part. The splits are then scored 1,024 levels to a block.
// A last block looks for a rival to the best, by the margins of splits.hpp. Only if there is one
// does a thread take OpenCV's steps through all the levels up to it, which is far slower.
#include "gpu/levels/deep_otsu.cuh"

#include <bit>

#include "gpu/device/scan.cuh"
#include "gpu/levels/each_vector.cuh"

namespace kernelscope::detail::levels::deep {
namespace {

using Contest = DeepOtsu::Contest;

constexpr int all_levels = levels_of<u16>;
constexpr int chunks = DeepOtsu::chunks;
constexpr int threads = DeepOtsu::chunk_levels;  // of every block here

// The grid's x shares out an image's vectors, y is the part of the levels, and z the image.
__global__ void __launch_bounds__(threads)
    count_deep_levels(Plane<const u16> images, u32* histograms, u32 part_levels) {
  u32* const counts = dynamic_shared<u32>();
  for (u32 i = threadIdx.x; i < part_levels; i += threads) counts[i] = 0;
  __syncthreads();

  const u32 lowest = blockIdx.y * part_levels;
  const auto count = [&](const Vector& pixels, int available) {
#pragma unroll
    for (int i = 0; i < vector_bytes / 2; ++i) {
      const u32 place = pixels.half(i) - lowest;
      if (2 * i < available && place < part_levels) atomicAdd(&counts[place], 1);
    }
  };
  each_vector(as_bytes(images.image(blockIdx.z)), blockIdx.x * threads + threadIdx.x,
              gridDim.x * threads, count);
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

// Each thread has the count of one level of a chunk.
__device__ Split split_at(int level, u64 count, Totals before) {
  return {level,
          {before.pixels + running_sum(count).through,
           before.sum + running_sum(count * level).through}};
}

// A thread a level. Every block adds up the whole histogram, which saves a launch.
__global__ void __launch_bounds__(threads)
    score_splits(const u32* histograms, u64 pixels, double per_pixel, Contest* contests) {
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
  before = {running_sum(before.pixels).total, running_sum(before.sum).total};
  const u64 count = counts[grid_column()];
  const Split own = split_at(grid_column(), count, before);
  const DeepSplits image{{pixels, running_sum(sum).total},
                         per_pixel,
                         static_cast<int>(greatest(highest)),
                         greatest(is_tiny(own.dark.pixels, per_pixel) ? own.dark.sum : 0)};
  const u64 score = count != 0 ? bits_of(image.score(own)) : 0;
  if (own.level == lowest_level(score == greatest(score), own.level))
    contests[chunks * blockIdx.y + blockIdx.x] = {own, score, before, image};
}

// A block an image.
__global__ void __launch_bounds__(threads)
    choose_deep_threshold(const u32* histograms, const Contest* all_contests, int* chosen,
                          int spacing) {
  __shared__ u32 counts[threads];
  __shared__ u32 filled[threads / warp_size];
  __shared__ DarkClass classes[threads];
  const u32* const histogram = histograms + std::size_t{all_levels} * blockIdx.x;
  const Contest* const contests = all_contests + chunks * blockIdx.x;
  const int rank = thread_rank();
  const int own_chunk = rank % chunks;
  const u64 own_score = contests[own_chunk].best_score;
  DeepSplits image = contests[own_chunk].image;
  image.passed_over = greatest(image.passed_over);
  const u64 best_score = greatest(own_score);
  const Split best = contests[lowest_level(own_score == best_score, own_chunk)].best;
  const bool is_near = rank < chunks && own_score != 0 &&
                       score_of(own_score) >= score_of(best_score) - image.margin();
  static_assert(chunks <= 64, "each is a bit");
  const auto near_chunks = static_cast<long long>(running_sum(u64{is_near} << own_chunk).total);

  bool is_in_doubt = image.has_tiny_class(best);
  for (u64 left = is_in_doubt ? 0 : near_chunks; left != 0; left &= left - 1) {
    const int chunk = __ffsll(static_cast<long long>(left)) - 1;
    const int level = chunk * threads + rank;
    const u32 count = histogram[level];
    const Split other = split_at(level, count, contests[chunk].before);
    is_in_doubt |= count != 0 && image.is_rival(best, other);
  }
  int& answer = chosen[block_column() * spacing];
  if (__syncthreads_or(is_in_doubt) == 0) {
    if (rank == 0) answer = best.level;
    return;
  }

  const int last = min((64 - __clzll(near_chunks)) * threads - 1, image.highest);
  const double per_pixel = image.per_pixel;
  const double image_mean = rounded_product(static_cast<double>(image.all.sum), per_pixel);
  DarkClass dark{};
  double best_variance = 0;
  int best_level = 0;
  for (int first = 0; first <= last; first += threads) {
    counts[rank] = histogram[first + rank];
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
                   1.0 / static_cast<double>(pixels), contests);
    context.launch("otsu", deep::choose_deep_threshold,
                   {.blocks = dim3(some.images), .threads = block}, histograms, contests,
                   levels + std::ptrdiff_t{first} * spacing, spacing);
  }
}

}  // namespace kernelscope::detail::levels

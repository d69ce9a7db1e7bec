// Otsu's or Li's threshold over 65,536 levels, by the method of otsu.cu.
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

using Tally = DeepOtsu::Tally;

constexpr int all_levels = levels_of<u16>;
constexpr int chunks = DeepOtsu::chunks;
constexpr int chunk_levels = DeepOtsu::chunk_levels;
constexpr int counting_threads = 1024;
// Of the other kernels. Sums across a block cost by the warp, so each thread has several levels.
constexpr int threads = 256;
constexpr int warps = threads / warp_size;
constexpr int own_levels = chunk_levels / threads;

// Unlike cudaMemsetAsync, this lets the next kernel start beside it.
__global__ void clear_tallies(uint4* tallies, int vectors) {
  wait_and_admit_next_kernel();
  if (grid_column() < vectors) tallies[grid_column()] = {};
}

// A warp adds a block's counts of one chunk to the image's.
__device__ void hand_in(const u32* counts, int chunk, Tally& tally) {
  u32 pixels = 0;
  u64 sum = 0;
  u32 inverted_least = 0;
#pragma unroll 8
  for (int i = 2 * lane(); i < chunk_levels; i += 2 * warp_size) {
    const u32 level = chunk * chunk_levels + i;
    const uint2 pair = reinterpret_cast<const uint2&>(counts[i]);
    // No count reaches 2^32, so one addition serves two.
    if ((pair.x | pair.y) != 0) {
      atomicAdd(reinterpret_cast<u64*>(&tally.counts[level]), u64{pair.y} << 32 | pair.x);
      inverted_least = max(inverted_least, ~(pair.x != 0 ? level : level + 1));
    }
    pixels += pair.x + pair.y;
    sum += u64{pair.x + pair.y} * level + pair.y;
  }
  pixels = warp_running_sum(pixels);
  sum = warp_running_sum(sum);
  inverted_least = lanes_max(all_lanes, inverted_least);
  if (lane() == warp_size - 1 && pixels != 0) {
    atomicMax(&tally.inverted_least, inverted_least);
    atomicAdd(&tally.totals[chunk].pixels, u64{pixels});
    atomicAdd(&tally.totals[chunk].sum, sum);
  }
}

// The grid's x shares out an image's vectors, y is the part of the levels, and z the image.
__global__ void __launch_bounds__(counting_threads)
    count_deep_levels(Plane<const u16> images, Tally* tallies, u32 part_levels) {
  u32* const counts = dynamic_shared<u32>();
  for (u32 i = threadIdx.x; i < part_levels / 4; i += counting_threads)
    dynamic_shared<uint4>()[i] = {};
  __syncthreads();
  wait_and_admit_next_kernel();

  // The levels of other parts go to one more counter, which saves a branch for each pixel.
  const u32 lowest = blockIdx.y * part_levels;
  constexpr u32 twice = 0x10001;
  const auto count = [&](Vector places, int available) {
    u32 outside = part_levels * twice;
    for (u32& pair : places.words)
      outside &= pair = __vminu2(pair ^ lowest * twice, part_levels * twice);
    if (outside == part_levels * twice) return;
#pragma unroll
    for (int i = 0; i < vector_bytes / 2; ++i) atomicAdd(&counts[places.half(i)], 1);
    // Those past the row's end were counted as zeros.
    if (available < vector_bytes && lowest == 0)
      atomicSub(&counts[0], (vector_bytes - available) / 2);
  };
  each_vector(as_bytes(images.image(blockIdx.z)), blockIdx.x * counting_threads + threadIdx.x,
              gridDim.x * counting_threads, count);
  __syncthreads();
  if (const u32 first = threadIdx.x / warp_size * chunk_levels; first < part_levels)
    hand_in(counts + first, static_cast<int>((lowest + first) / chunk_levels), tallies[blockIdx.z]);
}

struct RunningSum {
  Totals before;  // over the threads before this one
  Totals total;
};

// The whole block calls these two.
__device__ RunningSum running_sum(Totals own) {
  __shared__ Totals of_warps[warps];
  const Totals through{warp_running_sum(static_cast<u32>(own.pixels)), warp_running_sum(own.sum)};
  if (lane() == warp_size - 1) of_warps[thread_rank() / warp_size] = through;
  __syncthreads();
  RunningSum sums{};
  for (int warp = 0; warp < warps; ++warp) {
    if (warp == thread_rank() / warp_size) sums.before = sums.total + through - own;
    sums.total = sums.total + of_warps[warp];
  }
  __syncthreads();
  return sums;
}

__device__ u64 greatest(u64 own) {
  __shared__ u64 of_warps[warps];
  const u32 high = lanes_max(all_lanes, own >> 32);
  const u32 low = lanes_max(all_lanes, own >> 32 == high ? static_cast<u32>(own) : 0);
  if (lane() == 0) of_warps[thread_rank() / warp_size] = u64{high} << 32 | low;
  __syncthreads();
  for (const u64 other : of_warps) own = max(own, other);
  __syncthreads();
  return own;
}

// Doubles that are not negative are ordered like their bits.
__device__ u64 bits_of(double score) { return static_cast<u64>(__double_as_longlong(score)); }
__device__ double score_of(u64 bits) { return __longlong_as_double(static_cast<long long>(bits)); }

// The lowest level among the threads that are chosen, of which there is at least one.
__device__ int lowest_level(bool is_chosen, int level) {
  return all_levels - static_cast<int>(greatest(is_chosen ? all_levels - level : 0));
}

__device__ Vector own_counts(const Tally& tally, int chunk) {
  static_assert(own_levels == 4);
  return as_words(reinterpret_cast<const uint4*>(tally.counts)[chunk * threads + thread_rank()]);
}

// Calls visit(split) for each of this thread's levels that has pixels, or for every one. The whole
// block calls it.
template <bool every_level = false, class Visit>
__device__ void each_split(const Vector& counts, int chunk, Totals before, Visit visit) {
  const int first = chunk * chunk_levels + thread_rank() * own_levels;
  const auto totals_of = [&](int i) {
    return Totals{counts.words[i], u64{counts.words[i]} * (first + i)};
  };
  Totals dark =
      before + running_sum(totals_of(0) + totals_of(1) + totals_of(2) + totals_of(3)).before;
#pragma unroll
  for (int i = 0; i < own_levels; ++i) {
    dark = dark + totals_of(i);
    if (every_level || counts.words[i] != 0) visit(Split{first + i, dark});
  }
}

// The whole block calls it: the totals below its chunk, and those of the image.
__device__ RunningSum totals_around(Tally& tally, int chunk) {
  __shared__ Totals before;
  const RunningSum sums =
      running_sum(thread_rank() < chunks ? tally.totals[thread_rank()] : Totals{});
  if (thread_rank() == chunk) before = sums.before;
  if (grid_column() == 0) tally.all = sums.total;
  __syncthreads();
  return {before, sums.total};
}

// A block a chunk.
__global__ void __launch_bounds__(threads) find_steps(Tally* tallies, double* steps) {
  Tally& tally = tallies[blockIdx.y];
  const int chunk = block_column();
  wait_and_admit_next_kernel();
  const Vector counts = own_counts(tally, chunk);
  const int least = static_cast<int>(~tally.inverted_least);
  const RunningSum sums = totals_around(tally, chunk);
  // The iteration stays between the image's least and greatest values.
  if (chunk < least / chunk_levels || sums.before.pixels == sums.total.pixels) return;
  const LiSteps image{sums.total, least};
  each_split<true>(counts, chunk, sums.before, [&](const Split& split) {
    steps[blockIdx.y * all_levels + split.level] = image.after(split.dark);
  });
}

// A block an image. The steps shrink, so most of them land in the chunk that it has already
// fetched.
__global__ void __launch_bounds__(threads)
    follow_steps(const Tally* tallies, const double* steps, Rule rule, int* chosen, int spacing) {
  __shared__ double near[chunk_levels];
  const Tally& tally = tallies[blockIdx.x];
  wait_for_previous_kernel();
  const LiSteps image{tally.all, static_cast<int>(~tally.inverted_least)};
  u32 fetched = chunks;
  const int found = image.level([&](u32 level) {
    if (level / chunk_levels != fetched) {
      fetched = level / chunk_levels;
      const double* const from = steps + blockIdx.x * all_levels + fetched * chunk_levels;
      __syncthreads();
#pragma unroll
      for (int i = 0; i < chunk_levels; i += threads) near[i + threadIdx.x] = from[i + threadIdx.x];
      __syncthreads();
    }
    return near[level % chunk_levels];
  });
  if (thread_rank() == 0) chosen[block_column() * spacing] = rule.raised(found, block_column());
}

// A block a chunk.
__global__ void __launch_bounds__(threads) score_splits(Tally* tallies, double per_pixel) {
  Tally& tally = tallies[blockIdx.y];
  const int chunk = block_column();
  wait_and_admit_next_kernel();
  const Vector counts = own_counts(tally, chunk);
  const RunningSum chunk_sums = totals_around(tally, chunk);
  const Totals before = chunk_sums.before;

  DeepOtsu::Contest own{.before = before};
  u32 highest = 0;
  u32 passed_over = 0;
  each_split(counts, chunk, before, [&](const Split& split) {
    highest = split.level;
    if (is_tiny(split.dark.pixels, per_pixel)) passed_over = split.dark.sum;
    const u64 score = bits_of(score_of_split(split.dark, chunk_sums.total, per_pixel));
    if (score > own.best_score) own = {split, score, before};
  });
  highest = lanes_max(all_lanes, highest);
  passed_over = lanes_max(all_lanes, passed_over);
  if (lane() == 0 && highest != 0) atomicMax(&tally.highest, highest);
  if (lane() == 0 && passed_over != 0) atomicMax(&tally.passed_over, passed_over);
  if (thread_rank() == lowest_level(own.best_score == greatest(own.best_score), thread_rank()))
    tally.contests[chunk] = own;
}

// A block an image.
__global__ void __launch_bounds__(threads)
    choose_deep_threshold(const Tally* tallies, double per_pixel, Rule rule, int* chosen,
                          int spacing) {
  __shared__ DeepOtsu::Contest contests[chunks];
  __shared__ u32 counts[threads];
  __shared__ u32 filled[warps];
  __shared__ DarkClass classes[threads];
  const Tally& tally = tallies[blockIdx.x];
  const int rank = thread_rank();
  wait_for_previous_kernel();
  const DeepSplits image{tally.all, per_pixel, static_cast<int>(tally.highest), tally.passed_over};
  const u64 own_score = rank < chunks ? (contests[rank] = tally.contests[rank]).best_score : 0;
  const u64 best_score = greatest(own_score);
  const Split best = contests[lowest_level(own_score == best_score, rank)].best;
  const auto near_among = [&](int first) {
    const u64 score = contests[first + lane()].best_score;
    return u64{lanes_where(score != 0 && score_of(score) >= score_of(best_score) - image.margin())}
           << first;
  };
  static_assert(chunks == 2 * warp_size);
  const auto near_chunks = static_cast<long long>(near_among(0) | near_among(warp_size));

  bool is_in_doubt = image.has_tiny_class(best);
  for (u64 left = is_in_doubt ? 0 : near_chunks; left != 0; left &= left - 1) {
    const int chunk = __ffsll(static_cast<long long>(left)) - 1;
    each_split(own_counts(tally, chunk), chunk, contests[chunk].before,
               [&](const Split& other) { is_in_doubt |= image.is_rival(best, other); });
  }
  int& answer = chosen[block_column() * spacing];
  if (__syncthreads_or(is_in_doubt) == 0) {
    if (rank == 0) answer = rule.raised(best.level, block_column());
    return;
  }

  const int last = min((64 - __clzll(near_chunks)) * chunk_levels - 1, image.highest);
  const double image_mean = rounded_product(static_cast<double>(image.all.sum), per_pixel);
  DarkClass dark{};
  double best_variance = 0;
  int best_level = 0;
  for (int first = 0; first <= last; first += threads) {
    counts[rank] = tally.counts[first + rank];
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
  if (rank == 0) answer = rule.raised(best_level, block_column());
}

}  // namespace
}  // namespace kernelscope::detail::levels::deep

namespace kernelscope::detail::levels {

void DeepOtsu::run(Plane<const u16> gray, int* levels, int spacing, const Context& context,
                   const Rule& rule) const {
  constexpr int all_levels = deep::all_levels;
  const u32 part_levels =
      std::min<u32>(std::bit_floor(context.shared_bytes / sizeof(u32) - 1), all_levels / 2);
  const int parts = static_cast<int>(all_levels / part_levels);
  const std::int64_t pixels = context.image.pixels();
  const double per_pixel = 1.0 / static_cast<double>(pixels);
  const auto grid = [](dim3 blocks, int threads = deep::threads) {
    return starting_early({.blocks = blocks, .threads = dim3(threads)});
  };
  for (int first = 0; first < gray.images; first += most_images) {
    Plane<const u16> some = gray;
    some.data = gray.image(first).data;
    some.images = std::min(gray.images - first, int{most_images});
    // A block with far fewer pixels than levels would spend its time on clearing them.
    const auto shares = static_cast<u32>(
        std::max<std::int64_t>(std::min<std::int64_t>(context.multiprocessors / parts / some.images,
                                                      4 * pixels / part_levels),
                               1));
    const int vectors = static_cast<int>(sizeof(Tally) / vector_bytes) * some.images;
    context.launch("histogram", deep::clear_tallies, grid(divide_up(vectors, deep::threads)),
                   reinterpret_cast<uint4*>(tallies), vectors);
    const Grid counting = grid(dim3(shares, parts, some.images), deep::counting_threads);
    context.launch("histogram", deep::count_deep_levels,
                   moving(with_shared(counting, sizeof(u32) * (part_levels + 1)), 2), some, tallies,
                   part_levels);
    const Rule own{rule.li, rule.least, rule.leasts != nullptr ? rule.leasts + first : nullptr};
    int* const chosen = levels + std::ptrdiff_t{first} * spacing;
    if (rule.li) {
      context.launch("li", deep::find_steps, grid(dim3(chunks, some.images)), tallies, steps);
      context.launch("li", deep::follow_steps, grid(some.images), tallies, steps, own, chosen,
                     spacing);
      continue;
    }
    context.launch("otsu", deep::score_splits, grid(dim3(chunks, some.images)), tallies, per_pixel);
    context.launch("otsu", deep::choose_deep_threshold, grid(some.images), tallies, per_pixel, own,
                   chosen, spacing);
  }
}

}  // namespace kernelscope::detail::levels

// The runs of some whole rows, joined by one block in its shared memory.
//
// A running sum over the words numbers the runs in raster order. So a run needs one node, a
// component's least node is its first run, and the block can deal the runs out evenly to its
// threads, however they crowd into words. The whole block calls each function here.
#pragma once

#include "gpu/components/run_forest.cuh"
#include "gpu/components/word_loads.cuh"
#include "gpu/device/scan.cuh"

namespace kernelscope::detail::components {

// 32 pixels, and where they lie among the block's runs.
struct alignas(8) RunWord {
  [[nodiscard]] __device__ u32 carry() const { return before_and_carry & 1; }
  [[nodiscard]] __device__ u32 run_at(int x) const {
    return (before_and_carry >> 1) + last_started(run_starts(bits, carry()), x);
  }

  // A bit at each contact with the word above.
  [[nodiscard]] __device__ u32 contacts_with(RunWord above, bool diagonals) const {
    const Contacts touching = contacts(bits, above.bits, diagonals, carry(), above.carry());
    return touching.at_own_starts | touching.at_other_starts;
  }

  u32 bits;
  u32 before_and_carry;  // the runs that start before it, and below them the pixel to its left
};

struct BlockRuns {
  // Once the words have their bits. A thread takes neighbouring words, so one running sum serves.
  __device__ void count() {
    const int each = divide_up(word_count, block_threads());
    const int first = thread_rank() * each;
    int column = first % columns;
    __syncthreads();
    u32 carry = column > 0 && first < word_count ? words[first - 1].bits >> 31 : 0;
    u32 own = 0;
    u32 places[words_per_thread];
#pragma unroll
    for (int i = 0; i < words_per_thread; ++i) {
      const u32 bits = i < each && first + i < word_count ? words[first + i].bits : 0;
      places[i] = own << 1 | carry;
      own += __popc(run_starts(bits, carry));
      column = column + 1 < columns ? column + 1 : 0;
      carry = column > 0 ? bits >> 31 : 0;
    }
    const BlockSum sum = block_sum(own);
#pragma unroll
    for (int i = 0; i < words_per_thread; ++i) {
      if (i < each && first + i < word_count)
        words[first + i].before_and_carry = places[i] + (sum.before << 1);
    }
    run_count = sum.total;
  }

  // Gives each run its component's first. A run takes one of those that it touches above as its
  // parent, which settles all but the places where two branches meet: these are listed, to be dealt
  // out again.
  //
  //   . 0 . . 1 .
  //   . 2 . . 3 .     2 takes 0, 3 takes 1, and 4 takes 2; then 2 and 3 are a meeting
  //   . 4 4 4 4 .
  __device__ void join(u32* parents, u32* meetings, bool diagonals) const {
    __shared__ u32 meeting_count;
    each_run([&](u32 run) { parents[run] = run; });
    if (thread_rank() == 0) meeting_count = 0;
    __syncthreads();
#pragma unroll 1
    for (int index = columns + thread_rank(); index < word_count; index += block_threads()) {
      const RunWord own = words[index];
      const RunWord above = words[index - columns];
      each_bit(own.contacts_with(above, diagonals), [&](int x) {
        const u32 run = own.run_at(x);
        const u32 touched = above.run_at(x);
        const u32 other = atomicMin(&parents[run], touched);
        if (other != run) meetings[atomicAdd(&meeting_count, 1)] = pair_of(other, touched);
      });
    }
    point_at_roots(parents);
    __syncthreads();
    const u32 count = meeting_count;
    if (count == 0) return;
#pragma unroll 1
    for (u32 i = thread_rank(); i < count; i += block_threads()) {
      u32 pair[] = {meetings[i] >> 16, meetings[i] & 0xffff};
      Forest{parents}.read_roots(pair);
      meetings[i] = pair_of(pair[0], pair[1]);
    }
    __syncthreads();
#pragma unroll 1
    for (u32 i = thread_rank(); i < count; i += block_threads()) {
      unite(parents, meetings[i] >> 16, meetings[i] & 0xffff);
    }
    point_at_roots(parents);
    __syncthreads();
  }

  // Gives each run its component's area.
  __device__ void measure(const u32* roots, u32* areas) const {
    each_run([&](u32 run) { areas[run] = 0; });
    __syncthreads();
    for (int first = 0; first < word_count; first += block_threads()) {
      const int index = first + thread_rank();
      const RunWord word = index < word_count ? words[index] : RunWord{};
      for (u32 rest = word.bits; any_lane(rest != 0);) {
        // A large component would make the warp queue, so its lanes add up first.
        const int leader = lowest_bit(lanes_where(rest != 0));
        const u32 root = rest != 0 ? roots[word.run_at(lowest_bit(rest))] : ~0U;
        const u32 pixels = __popc(take_run(rest));
        const bool follows = root == __shfl_sync(all_lanes, root, leader);
        const u32 led = lanes_sum(all_lanes, follows ? pixels : 0);
        if (follows ? lane() == leader : pixels != 0)
          atomicAdd(&areas[root], follows ? led : pixels);
      }
    }
    __syncthreads();
    each_run([&](u32 run) {
      if (roots[run] != run) areas[run] = areas[roots[run]];
    });
    __syncthreads();
  }

  // Numbers the roots from 0, and returns how many there are. A thread takes neighbouring runs, an
  // odd number of them so that the lanes read different banks.
  __device__ u32 number_roots(const u32* parents, u32* numbers) const {
    const u32 each = (run_count + block_threads() - 1) / block_threads() | 1;
    const u32 first = thread_rank() * each;
    const u32 end = min(first + each, run_count);
    u32 own = 0;
#pragma unroll 1
    for (u32 run = first; run < end; ++run) own += parents[run] == run ? 1 : 0;
    auto [before, total] = block_sum(own);
#pragma unroll 1
    for (u32 run = first; own != 0 && run < end; ++run) {
      if (parents[run] == run) numbers[run] = before++;
    }
    __syncthreads();
    return total;
  }

  // Replaces each run's root by its label, and returns how many there are.
  __device__ u32 label(u32* roots, u32* spare) const {
    const u32 count = number_roots(roots, spare);
    each_run([&](u32 run) { roots[run] = spare[roots[run]] + 1; });
    __syncthreads();
    return count;
  }

  template <class Visit>
  __device__ void each_run(Visit visit) const {
#pragma unroll 1
    for (u32 run = thread_rank(); run < run_count; run += block_threads()) visit(run);
  }

  RunWord* words;
  int word_count;
  int columns;
  u32 run_count = 0;

 private:
  // A block has fewer than 65,536 runs.
  __device__ static u32 pair_of(u32 a, u32 b) { return a << 16 | b; }

  // The later of the two climbs until they meet, or it is a root, which goes under the other.
  // Others are writing, so even the reads are atomics.
  __device__ static void unite(u32* parents, u32 a, u32 b) {
    u32 below_a = anchor;
    u32 below_b = anchor;
    while (a != b) {
      if (a > b) {
        swap_values(a, b);
        swap_values(below_a, below_b);
      }
      const u32 parent = atomicCAS(&parents[b], b, a);
      if (parent == b) break;
      if (below_b != anchor) atomicMin(&parents[below_b], parent);
      below_b = b;
      b = parent;
    }
  }

  __device__ static void swap_values(u32& a, u32& b) {
    const u32 first = a;
    a = b;
    b = first;
  }

  // Parents come first, so the runs before a block's worth are done already. Every round makes the
  // paths a few times shorter.
  __device__ void point_at_roots(u32* parents) const {
    constexpr int hops = 4;
    __syncthreads();
#pragma unroll 1
    for (u32 first = 0; first < run_count; first += block_threads()) {
      const u32 run = first + thread_rank();
      u32 parent = run < run_count ? parents[run] : 0;
      for (bool moving = true; moving;) {
        u32 before = 0;
#pragma unroll
        for (int hop = 0; hop < hops; ++hop) {
          before = parent;
          parent = parents[parent];
        }
        moving = __syncthreads_or(static_cast<int>(parent != before)) != 0;
        if (run < run_count) parents[run] = parent;
        __syncthreads();
      }
    }
  }
};

}  // namespace kernelscope::detail::components

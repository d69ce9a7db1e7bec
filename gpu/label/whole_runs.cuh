// The runs of a whole small image, joined by one block.
//
// A running sum over the image's words numbers its runs in raster order. So a run needs one node,
// and a component's least node is its first run. The whole block calls each function here.
#pragma once

#include "gpu/label/run_forest.cuh"
#include "gpu/label/word_loads.cuh"
#include "gpu/runtime/scan.cuh"

namespace kernelscope::detail::label {

// 32 pixels, and where they lie among the image's runs.
struct alignas(8) RunWord {
  [[nodiscard]] __device__ u32 carry() const { return before_and_carry & 1; }
  [[nodiscard]] __device__ u32 run_at(int x) const {
    return (before_and_carry >> 1) + last_started(run_starts(bits, carry()), x);
  }

  u32 bits;
  u32 before_and_carry;  // the runs that start before it, and below them the pixel to its left
};

struct WholeRuns {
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

  // Gives each run its root. Each first takes the first run that it touches above as its parent,
  // which settles all but the places where two branches meet.
  __device__ void join(u32* parents, bool diagonals) const {
    each_run([&](u32 run) { parents[run] = run; });
    __syncthreads();
    each_word_below(diagonals, [&](int /*i*/, Contacts touching, RunWord own, RunWord above) {
      each_bit(touching.at_own_starts | touching.at_other_starts,
               [&](int x) { atomicMin(&parents[own.run_at(x)], above.run_at(x)); });
    });
    point_at_roots(parents);

    u32 meetings[words_per_thread] = {};
    bool any_meeting = false;
    each_word_below(diagonals, [&](int i, Contacts touching, RunWord own, RunWord above) {
      each_bit(touching.at_other_starts, [&](int x) {
        if (parents[own.run_at(x)] != parents[above.run_at(x)]) meetings[i] |= 1U << x;
      });
      any_meeting |= meetings[i] != 0;
    });
    if (__syncthreads_or(static_cast<int>(any_meeting)) == 0) return;
    each_word_below(diagonals, [&](int i, Contacts /*touching*/, RunWord own, RunWord above) {
      each_bit(meetings[i], [&](int x) { unite(parents, own.run_at(x), above.run_at(x)); });
    });
    point_at_roots(parents);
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

  // Replaces each run's root by its label, and returns how many there are.
  __device__ u32 number(u32* runs) const {
    u32 labels = 0;
    for (u32 first = 0; first < run_count; first += block_threads()) {
      const u32 run = first + thread_rank();
      const u32 root = run < run_count ? runs[run] : ~0U;
      const BlockSum roots = block_sum(root == run ? 1 : 0);
      if (root == run) runs[run] = labels + roots.before + 1;
      labels += roots.total;
      __syncthreads();
      if (root < run) runs[run] = runs[root];
    }
    __syncthreads();
    return labels;
  }

  RunWord* words;
  int word_count;
  int columns;
  u32 run_count = 0;

 private:
  template <class Visit>
  __device__ void each_run(Visit visit) const {
    for (u32 run = thread_rank(); run < run_count; run += block_threads()) visit(run);
  }

  // Calls visit(i, contacts, own, above) for this thread's few words below the first row.
  template <class Visit>
  __device__ void each_word_below(bool diagonals, Visit visit) const {
#pragma unroll
    for (int i = 0; i < words_per_thread; ++i) {
      const int index = columns + i * block_threads() + thread_rank();
      if (index >= word_count) return;
      const RunWord own = words[index];
      const RunWord above = words[index - columns];
      visit(i, contacts(own.bits, above.bits, diagonals, own.carry(), above.carry()), own, above);
    }
  }

  // If the later one had a parent already, that is still to be joined.
  __device__ static void unite(u32* parents, u32 a, u32 b) {
    while (a != b) {
      const u32 later = max(a, b);
      a = min(a, b);
      const u32 displaced = atomicMin(&parents[later], a);
      b = displaced == later ? a : displaced;
    }
  }

  // Parents come first, so the runs before a block's worth are done already. Every round makes the
  // paths a few times shorter.
  __device__ void point_at_roots(u32* parents) const {
    constexpr int hops = 4;
    __syncthreads();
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

}  // namespace kernelscope::detail::label

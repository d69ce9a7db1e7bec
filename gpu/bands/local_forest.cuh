// The union-find in which a block joins the runs of its own band, in shared memory.
//
// The runs that are connected within a band make a part, whose root is its first run. The whole
// block calls each function here.
#pragma once

#include "gpu/bands/band.cuh"
#include "gpu/components/forest.cuh"

namespace kernelscope::detail::bands {

class LocalForest {
 public:
  __device__ LocalForest(u32* parents, u32 runs) : parents_(parents), runs_(runs) {}

  // Gives each run its root. A run takes one of those that it touches above as its parent, which
  // settles all but the places where two branches meet: these are listed, to be dealt out again.
  //
  //   . 0 . . 1 .
  //   . 2 . . 3 .     2 takes 0, 3 takes 1, and 4 takes 2; then 2 and 3 are a meeting
  //   . 4 4 4 4 .
  template <class Source>
  __device__ void join(const Band<typename Source::Word>& band, const Source& source,
                       u32* meetings) const {
    __shared__ u32 meeting_count;
    each_below(runs_, [&](u32 run) { parents_[run] = run; });
    if (thread_rank() == 0) meeting_count = 0;
    __syncthreads();
    const auto link = [&](u32 run, u32 touched) {
      const u32 other = atomicMin(&parents_[run], touched);
      if (other != run) meetings[atomicAdd(&meeting_count, 1)] = pair_of(other, touched);
    };
    const int columns = band.layout.columns;
#pragma unroll 1
    for (int index = columns + thread_rank(); index < band.word_count; index += block_threads()) {
      const auto own = band.words[index];
      const auto above = band.words[index - columns];
      const int2 corner = band.corner_of(index);
      each_bit(source.contacts(own, above),
               [&](int x) { source.each_pair(own, above, band.image, corner, x, link); });
    }
    point_at_roots();
    const u32 count = meeting_count;
    if (count == 0) return;
    each_below(count, [&](u32 i) {
      u32 pair[] = {meetings[i] >> 16, meetings[i] & 0xffff};
      Forest{parents_}.read_roots(pair);
      meetings[i] = pair_of(pair[0], pair[1]);
    });
    __syncthreads();
    each_below(count, [&](u32 i) { unite(meetings[i] >> 16, meetings[i] & 0xffff); });
    point_at_roots();
  }

  // The rest are for a forest that has been joined.
  [[nodiscard]] __device__ u32 root_of(u32 run) const { return parents_[run]; }

  // Adds to each root's area those of its pixels that counted(word) gives.
  template <class Word, class Counted>
  __device__ void add_areas(const Band<Word>& band, u32* areas, Counted counted) const {
    for (int first = 0; first < band.word_count; first += block_threads()) {
      const Word word = band.word_or_empty(first + thread_rank());
      for (u32 rest = counted(word); any_lane(rest != 0);) {
        // A large part would make the warp queue, so its lanes add up first.
        const int leader = lowest_bit(lanes_where(rest != 0));
        const u32 root = rest != 0 ? root_of(word.run_at(lowest_bit(rest))) : ~0U;
        const u32 pixels = __popc(word.take_run(rest));
        const bool follows = root == __shfl_sync(all_lanes, root, leader);
        const u32 led = lanes_sum(all_lanes, follows ? pixels : 0);
        if (follows ? lane() == leader : pixels != 0)
          atomicAdd(&areas[root], follows ? led : pixels);
      }
    }
  }

  // Calls visit(root, part) with the parts' numbers from 0, and returns how many there are. A
  // thread takes neighbouring runs, an odd number of them so that the lanes read different banks.
  template <class Visit>
  __device__ u32 number_parts(Visit visit) const {
    const u32 each = (runs_ + block_threads() - 1) / block_threads() | 1;
    const u32 first = thread_rank() * each;
    const u32 end = min(first + each, runs_);
    u32 own = 0;
#pragma unroll 1
    for (u32 run = first; run < end; ++run) own += parents_[run] == run ? 1 : 0;
    auto [before, total] = block_sum(own);
#pragma unroll 1
    for (u32 run = first; own != 0 && run < end; ++run) {
      if (parents_[run] == run) visit(run, before++);
    }
    __syncthreads();
    return total;
  }

 private:
  // A band has at most 65,536 runs.
  __device__ static u32 pair_of(u32 a, u32 b) { return a << 16 | b; }

  // The later of the two climbs until they meet, or it is a root, which goes under the other.
  // Others are writing, so even the reads are atomics.
  __device__ void unite(u32 a, u32 b) const {
    u32 below_a = anchor;
    u32 below_b = anchor;
    while (a != b) {
      if (a > b) {
        swap_values(a, b);
        swap_values(below_a, below_b);
      }
      const u32 parent = atomicCAS(&parents_[b], b, a);
      if (parent == b) break;
      if (below_b != anchor) atomicMin(&parents_[below_b], parent);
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
  __device__ void point_at_roots() const {
    constexpr int hops = 4;
    __syncthreads();
#pragma unroll 1
    for (u32 first = 0; first < runs_; first += block_threads()) {
      const u32 run = first + thread_rank();
      u32 parent = run < runs_ ? parents_[run] : 0;
      for (bool moving = true; moving;) {
        u32 before = 0;
#pragma unroll
        for (int hop = 0; hop < hops; ++hop) {
          before = parent;
          parent = parents_[parent];
        }
        moving = __syncthreads_or(static_cast<int>(parent != before)) != 0;
        if (run < runs_) parents_[run] = parent;
        __syncthreads();
      }
    }
  }

  u32* parents_;
  u32 runs_;
};

// Once the band's words are loaded, joins its runs and calls finish(forest, spare), where `spare`
// has room for a value for each run.
template <class Source, class Finish>
__device__ void join_band(Band<typename Source::Word>& band, const Source& source, Spill spill,
                          Finish finish) {
  band.number_runs();
  band.with_arrays(spill, [&](u32* parents, u32* spare) {
    const LocalForest forest(parents, band.run_count);
    forest.join(band, source, spare);
    finish(forest, spare);
  });
}

}  // namespace kernelscope::detail::bands

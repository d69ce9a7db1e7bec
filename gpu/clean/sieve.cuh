// Deciding which parts of a band are kept, for clean and for a segmenter's scores.
#pragma once

#include "gpu/bands/id_source.cuh"
#include "gpu/bands/local_forest.cuh"
#include "gpu/bands/mask_source.cuh"
#include "gpu/clean/job.hpp"

namespace kernelscope::detail::clean {

using bands::Band;
using bands::each_below;
using bands::IdSource;
using bands::Layout;
using bands::LocalForest;
using bands::MaskSource;

// The pixels of a word that may be dropped. To fill holes among ids, objects have runs too.
__device__ inline u32 judged(const MaskSource& /*source*/, bands::MaskWord word) {
  return word.bits;
}
__device__ inline u32 judged(const IdSource& source, bands::IdWord word) {
  return source.with_background ? word.bits & ~word.objects : word.bits;
}

// Added to the area of a part that the image's border decides about.
constexpr u32 on_border = 1U << 31;

// Gives each root its part's area. Where the areas do not matter, each is taken to be 1. The whole
// block calls it.
template <class Source>
__device__ void weigh_parts(const Band<typename Source::Word>& band, const Source& source,
                            const LocalForest& joined, Sieve sieve, u32* areas) {
  each_below(band.run_count, [&](u32 run) { areas[run] = sieve.needs_areas() ? 0 : 1; });
  __syncthreads();
  if (sieve.needs_areas())
    joined.add_areas(band, areas, [&](auto word) { return judged(source, word); });
  const Size size = band.layout.size;
  each_below(sieve.at_border == AtBorder::by_area ? 0 : band.word_count, [&](int index) {
    const auto [x, y] = band.corner_of(index);
    const u32 border =
        y == 0 || y == size.height - 1 ? ~0U : (x == 0 ? 1 : 0) | ~low_bits(size.width - 1 - x);
    if (border == 0) return;
    const auto word = band.words[index];
    for (u32 rest = judged(source, word) & border; rest != 0; word.take_run(rest)) {
      atomicOr(&areas[joined.root_of(word.run_at(lowest_bit(rest)))], on_border);
    }
  });
  __syncthreads();
}

// For an image that is a single band, whose words are loaded. The whole block calls it, and it
// calls finish(keeps) with a test that says whether a run is kept.
template <class Finish>
__device__ void sift_whole(Band<bands::MaskWord>& whole, const MaskSource& source, Sieve sieve,
                           bands::Spill spill, Finish finish) {
  __shared__ u64 largest;
  if (thread_rank() == 0) largest = 0;
  join_band(whole, source, spill, [&](const LocalForest& joined, u32* areas) {
    weigh_parts(whole, source, joined, sieve, areas);
    if (sieve.only_largest) {
      u64 best = 0;
      each_below(whole.run_count, [&](u32 run) {
        if (areas[run] < on_border) best = max(best, rank_of(areas[run], run));
      });
      if (best >> 32 == lanes_max(all_lanes, best >> 32)) atomicMax(&largest, best);
      __syncthreads();
    }
    finish([&, winner = largest](u32 run) {
      const u32 root = joined.root_of(run);
      if (areas[root] >= on_border) return sieve.at_border == AtBorder::kept;
      return areas[root] > sieve.most_dropped && rank_of(areas[root], root) >= winner;
    });
  });
}

}  // namespace kernelscope::detail::clean

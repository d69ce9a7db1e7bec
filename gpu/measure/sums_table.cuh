// The batch's table from object to bounds and sums: that of boxes, with sums beside each slot.
#pragma once

#include "gpu/measure/job.hpp"
#include "gpu/tables/dense_table.cuh"

namespace kernelscope::detail::measure {

using tables::Bounds;
using tables::Object;

// Sums as words of 64 bits. All are totals, but for the one that holds the least and the greatest.
constexpr int sums_words = sizeof(Sums) / sizeof(u64);
constexpr int extremes_word = offsetof(Sums, min) / sizeof(u64);

struct SumsTable {
  explicit SumsTable(Arena& arena) : ids(arena), sums(arena.take_zeros<Sums>(ids.slots())) {}

  // Starts fetching what a later vote will change.
  __device__ void expect(Object object) const {
    ids.expect(object);
    if (!ids.is_direct(object)) return;
    const Sums& own = sums[ids.direct_slot(object)];
    prefetch(&own.x);
    prefetch(&own.sides);
    prefetch(&own.squares);
  }

  __device__ void vote(Object object, const Bounds& bounds, const Sums& part) const {
    const u32 slot = ids.vote(object, bounds);
    if (slot == tables::no_slot) return;
    each_total(sums[slot], part, [](std::uint64_t& total, std::uint64_t more) {
      if (more != 0) atomicAdd(reinterpret_cast<u64*>(&total), u64{more});
    });
    atomicMax(&sums[slot].min, ~part.min);
    if (part.max != 0) atomicMax(&sums[slot].max, part.max);
  }

  // The stage "collect", which also empties the table.
  void collect(const Job& job, const Context& context) const;

  tables::DenseTable ids;
  Sums* sums;  // with the least intensity inverted, so that all zeros is empty
};

}  // namespace kernelscope::detail::measure

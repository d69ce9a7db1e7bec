// The first two rungs read only 32-bit ids, so narrower ones are copied to that width first.
#pragma once

#include "gpu/boxes/collect.cuh"

namespace kernelscope::detail::boxes {

template <class Id>
__global__ void widen_ids(Plane<const Id> narrow, Plane<u32> wide) {
  const int x = grid_column();
  const int y = grid_row();
  if (narrow.contains(x, y)) wide(x, y) = narrow(x, y);
}

struct WidenedIds {
  explicit WidenedIds(Arena& arena) : table(arena), copy(arena.take_plane<u32>()) {}

  // The stage "widen".
  [[nodiscard]] Plane<const u32> widen(const Job& job, const Context& context) const {
    if (job.ids.bytes == 4) return job.ids.as<u32>();
    if (job.ids.bytes == 2) {
      context.launch("widen", widen_ids<u16>, context.grid(), job.ids.as<u16>(), copy);
    } else {
      context.launch("widen", widen_ids<u8>, context.grid(), job.ids.plane, copy);
    }
    return copy;
  }

  IdTable<Layout::array_of_structures> table;
  Plane<u32> copy;
};

}  // namespace kernelscope::detail::boxes

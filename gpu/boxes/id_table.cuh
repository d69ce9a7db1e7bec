// The image's table from id to bounds, in global memory.
//
// It is a hash table, so its size follows the capacity and not the ids' values. Collecting the
// boxes empties it again, which saves every call a launch to clear it.
#pragma once

#include <algorithm>
#include <bit>

#include "gpu/boxes/bounds.cuh"
#include "gpu/boxes/job.hpp"
#include "gpu/runtime/scan.cuh"

namespace kernelscope::detail::boxes {

// Any 32-bit value can be an id, so a key has a bit more: 0 is a free slot.
__device__ inline u64 key_of(u32 id) { return u64{1} << 32 | id; }

// Small ids get neighbouring slots. After a collision each id strides on by its own odd step,
// which visits every slot of a table whose size is a power of two.
__device__ inline u32 probe_step(u32 id) {
  const u32 mixed = (id ^ id >> 16) * 0x9e3779b1U;
  return (mixed ^ mixed >> 15) | 1;
}

constexpr u32 no_slot = ~0U;

template <Layout layout>
struct IdTable {
  explicit IdTable(Arena& arena)
      : capacity(arena.capacity),
        slots(std::bit_ceil(std::max(2 * capacity, 1024U))),
        used_count(arena.take<u32>(1)),
        arrivals(arena.take<u32>(1)),
        keys(arena.take<u64>(layout == Layout::sectors ? 0 : slots)),
        used_slots(arena.take<u32>(slots)),
        bounds{arena.take<u32>(std::size_t{slots} * BoundsTable<layout>::words_per_slot), slots} {}

  // A sector has room for the key in its padding, so one read from the L2 cache brings both.
  [[nodiscard]] __device__ u64& key_at(u32 slot) const {
    return layout == Layout::sectors ? reinterpret_cast<u64&>(bounds.field(slot, 6)) : keys[slot];
  }

  // Returns the id's slot, which it may lack after an overflow.
  __device__ u32 vote(u32 id, const Bounds& part) const {
    const u64 key = key_of(id);
    for (u32 probe = id;; probe += probe_step(id)) {
      const u32 slot = probe & (slots - 1);
      u64 found = key_at(slot);  // may be a stale 0, which the swap corrects
      if (found == 0) found = atomicCAS(&key_at(slot), 0, key);
      if (found == 0) used_slots[atomicAdd(used_count, 1)] = slot;
      if (found == 0 || found == key) {
        bounds.stretch(slot, part);
        return slot;
      }
      // After an overflow the table may be full, and the boxes no longer matter.
      if (probe != id && *static_cast<volatile u32*>(used_count) > capacity) return no_slot;
    }
  }

  u32 capacity;
  u32 slots;
  u32* used_count;
  u32* arrivals;
  u64* keys;
  u32* used_slots;
  BoundsTable<layout> bounds;
};

// A whole kernel's work. It calls also(row, slot) for each slot, whose row may be past the
// capacity.
template <Layout layout, class Also>
__device__ void drain(const IdTable<layout>& table, Box* boxes, u32* count, Also also) {
  wait_for_previous_kernel();
  const u32 used = *table.used_count;
  for (u32 i = grid_column(); i < used; i += gridDim.x * blockDim.x) {
    const u32 slot = table.used_slots[i];
    if (i < table.capacity)
      boxes[i] = table.bounds.read(slot).box(static_cast<u32>(table.key_at(slot)));
    table.key_at(slot) = 0;
    table.bounds.clear(slot);
    also(i, slot);
  }
  if (is_last_block(table.arrivals) && thread_rank() == 0) {
    *count = used;
    *table.used_count = 0;
  }
}

inline Grid drain_grid(const Context& context) {
  constexpr int threads = 256;
  const u32 enough_to_fill_the_gpu = 4 * threads * context.multiprocessors;
  return starting_early(linear_grid(std::min(context.capacity, enough_to_fill_the_gpu), threads));
}

template <Layout layout>
__global__ void collect_boxes(IdTable<layout> table, Box* boxes, u32* count) {
  drain(table, boxes, count, [](u32 /*row*/, u32 /*slot*/) {});
}

// The stage "collect".
template <Layout layout>
void collect(const IdTable<layout>& table, const Job& job, const Context& context) {
  context.launch("collect", collect_boxes<layout>, drain_grid(context), table, job.boxes,
                 job.count);
}

}  // namespace kernelscope::detail::boxes

// The batch's table from object to bounds, in global memory.
//
// It is a hash table, so its size follows the capacity and not the ids' values. Collecting the
// boxes empties it again, which saves every call a launch to clear it.
#pragma once

#include <algorithm>
#include <bit>

#include "gpu/device/scan.cuh"
#include "gpu/tables/bounds.cuh"
#include "gpu/tables/job.hpp"

namespace kernelscope::detail::tables {

// An id of one image of a batch.
struct Object {
  __device__ Object(u32 id, u32 image = 0) : id(id), image(image) {}
  __device__ static Object of_key(u64 key) {
    return {static_cast<u32>(key), static_cast<u32>(key >> 32) - 1};
  }

  // Any 32-bit value can be an id, so the image counts from 1 here: 0 is a free slot.
  [[nodiscard]] __device__ u64 key() const { return u64{image + 1} << 32 | id; }

  // An image's small ids get neighbouring slots, far from those of the next.
  [[nodiscard]] __device__ u32 first_probe() const { return id + image * 0x3779b1U; }

  // After a collision each strides on by its own odd step, which visits every slot of a table whose
  // size is a power of two.
  [[nodiscard]] __device__ u32 probe_step() const {
    const u32 mixed = (id ^ id >> 16 ^ image << 12) * 0x9e3779b1U;
    return (mixed ^ mixed >> 15) | 1;
  }

  u32 id;
  u32 image;
};

constexpr u32 no_slot = ~0U;

__device__ inline void store_row(const Job& job, u32 row, Object object, const Bounds& bounds) {
  job.boxes[row] = bounds.box(object.id);
  if (job.images != nullptr) job.images[row] = object.image;
}

template <Layout layout>
struct IdTable {
  explicit IdTable(Arena& arena)
      : capacity(arena.capacity),
        slots(std::bit_ceil(std::max(2 * capacity, 1024U))),
        used_count(arena.take_zeros<u32>(1)),
        arrivals(arena.take_zeros<u32>(1)),
        keys(arena.take_zeros<u64>(layout == Layout::sectors ? 0 : slots)),
        bounds{arena.take_zeros<u32>(std::size_t{slots} * BoundsTable<layout>::words_per_slot),
               slots},
        used_slots(arena.take<u32>(slots)) {}

  // A sector has room for the key in its padding, so one read from the L2 cache brings both.
  [[nodiscard]] __device__ u64& key_at(u32 slot) const {
    return layout == Layout::sectors ? reinterpret_cast<u64&>(bounds.field(slot, 6)) : keys[slot];
  }

  __device__ void expect(Object object) const {
    prefetch(&key_at(object.first_probe() & (slots - 1)));
  }

  // Returns the object's slot, which it may lack after an overflow.
  [[nodiscard]] __device__ u32 claim(Object object) const {
    const u64 key = object.key();
    for (u32 probe = object.first_probe();; probe += object.probe_step()) {
      const u32 slot = probe & (slots - 1);
      u64 found = key_at(slot);  // may be a stale 0, which the swap corrects
      if (found == 0) found = atomicCAS(&key_at(slot), 0, key);
      if (found == 0) used_slots[atomicAdd(used_count, 1)] = slot;
      if (found == 0 || found == key) return slot;
      // After an overflow the table may be full, and the boxes no longer matter.
      if (probe != object.first_probe() && *static_cast<volatile u32*>(used_count) > capacity)
        return no_slot;
    }
  }

  __device__ u32 vote(Object object, const Bounds& part, Votes votes = Votes::many) const {
    const u32 slot = claim(object);
    if (slot != no_slot) bounds.stretch(slot, part, votes);
    return slot;
  }

  // The whole grid stores the rows of the `used` slots, and empties those. Each whole warp calls
  // also(row, slot), where a lane may have no slot, and its row may be past the capacity.
  template <class Also>
  __device__ void store_rows(u32 used, const Job& job, Also also) const {
    for (u32 row = grid_column(); row - lane() < used; row += gridDim.x * blockDim.x) {
      const u32 slot = row < used ? used_slots[row] : no_slot;
      if (slot != no_slot) {
        if (row < capacity) store_row(job, row, Object::of_key(key_at(slot)), bounds.read(slot));
        key_at(slot) = 0;
        bounds.clear(slot);
      }
      also(row, slot);
    }
  }

  // A whole kernel's work.
  template <class Also>
  __device__ void drain(const Job& job, Also also) const {
    wait_for_previous_kernel();
    const u32 used = *used_count;
    store_rows(used, job, also);
    if (is_last_block(arrivals) && thread_rank() == 0) {
      *job.count = used;
      *used_count = 0;
    }
  }

  u32 capacity;
  u32 slots;
  u32* used_count;
  u32* arrivals;
  u64* keys;
  BoundsTable<layout> bounds;
  u32* used_slots;
};

constexpr u32 most_drain_warps = 8;

// A row's accesses are scattered, so small blocks spread even a small table over the whole GPU.
inline Grid drain_grid(const Context& context) {
  const u32 warps =
      std::clamp<u32>(context.capacity / threads_in(context.multiprocessors), 1, most_drain_warps);
  const u32 enough_to_fill_the_gpu = 4 * threads_in(most_drain_warps) * context.multiprocessors;
  return starting_early(
      linear_grid(std::min(context.capacity + 128, enough_to_fill_the_gpu), threads_in(warps)));
}

}  // namespace kernelscope::detail::tables

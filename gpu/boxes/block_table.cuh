// A block's own small table from id to bounds, in shared memory.
#pragma once

#include "gpu/boxes/id_table.cuh"

namespace kernelscope::detail::boxes {

// Calls found(slot) for an object that soon finds one of the keys' slots, and says whether it did.
template <int slots, class Found>
__device__ bool claim_slot(u64 (&keys)[slots], Object object, Found found) {
  constexpr int max_probes = 3;
  u32 probe = object.first_probe();
#pragma unroll 1
  for (int i = 0; i < max_probes; ++i, probe += object.probe_step()) {
    const u64 key = atomicCAS(&keys[probe % slots], 0, object.key());
    if (key == 0 || key == object.key()) {
      found(probe % slots);
      return true;
    }
  }
  return false;
}

// The whole block calls clear() and flush().
template <Layout layout, Layout image_layout = layout, int slots = 64>
class BlockTable {
 public:
  __device__ void clear() {
    for (int slot = thread_rank(); slot < slots; slot += block_threads()) {
      keys_[slot] = 0;
      bounds().clear(slot);
    }
    __syncthreads();
  }

  // An id that finds no slot soon votes in the image's table instead.
  __device__ void vote(Object object, const Bounds& part,
                       const IdTable<image_layout>& image_table) {
    if (!claim_slot(keys_, object, [&](u32 slot) { bounds().stretch(slot, part); })) {
      image_table.vote(object, part);
    }
  }

  __device__ void flush(const IdTable<image_layout>& image_table) {
    __syncthreads();
    for (int slot = thread_rank(); slot < slots; slot += block_threads()) {
      if (keys_[slot] != 0) image_table.vote(Object::of_key(keys_[slot]), bounds().read(slot));
    }
  }

 private:
  __device__ BoundsTable<layout> bounds() { return {values_, slots}; }

  u64 keys_[slots];
  u32 values_[slots * Bounds::fields];
};

}  // namespace kernelscope::detail::boxes

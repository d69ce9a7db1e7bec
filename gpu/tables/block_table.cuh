// A block's own small table from id to bounds, in shared memory.
#pragma once

#include "gpu/tables/id_table.cuh"

namespace kernelscope::detail::tables {

// Calls found(slot, is_new) for an object that soon finds one of the keys' slots, and says whether
// it did.
template <int max_probes = 3, int slots, class Found>
__device__ bool claim_slot(u64 (&keys)[slots], Object object, Found found) {
  u32 probe = object.first_probe();
#pragma unroll 1
  for (int i = 0; i < max_probes; ++i, probe += object.probe_step()) {
    const u64 key = atomicCAS(&keys[probe % slots], 0, object.key());
    if (key == 0 || key == object.key()) {
      found(probe % slots, key == 0);
      return true;
    }
  }
  return false;
}

// The whole block calls clear() and flush().
template <Layout layout, class ImageTable = IdTable<layout>, int slots = 64>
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
  __device__ void vote(Object object, const Bounds& part, const ImageTable& image_table) {
    const auto stretch = [&](u32 slot, bool is_new) {
      if (is_new) image_table.expect(object);
      bounds().stretch(slot, part);
    };
    if (!claim_slot(keys_, object, stretch)) image_table.vote(object, part);
  }

  __device__ void flush(const ImageTable& image_table, Votes votes = Votes::many) {
    __syncthreads();
    for (int slot = thread_rank(); slot < slots; slot += block_threads()) {
      if (keys_[slot] == 0) continue;
      image_table.vote(Object::of_key(keys_[slot]), bounds().read(slot), votes);
    }
  }

 private:
  __device__ BoundsTable<layout> bounds() { return {values_, slots}; }

  u64 keys_[slots];
  u32 values_[slots * Bounds::fields];
};

}  // namespace kernelscope::detail::tables

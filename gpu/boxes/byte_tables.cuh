// Tables for 8-bit ids, which have a slot for every id, so that nothing is hashed.
#pragma once

#include "gpu/boxes/collect.cuh"

namespace kernelscope::detail::boxes {

constexpr int byte_ids = 256;

using ByteIdTable = BoundsTable<Layout::structure_of_arrays>;

// A BlockTable for a block that lies within one image. The whole block calls all but vote().
class ByteBlockTable {
 public:
  __device__ void clear() {
    for (int id = thread_rank(); id < byte_ids; id += block_threads()) bounds().clear(id);
    __syncthreads();
  }

  __device__ void vote(Object object, const Bounds& part, const ByteIdTable& /*image_table*/ = {}) {
    bounds().stretch(object.id, part);
  }

  // Calls visit(id, bounds) for those that had a vote.
  template <class Visit>
  __device__ void each_found(Visit visit) {
    __syncthreads();
    for (int id = thread_rank(); id < byte_ids; id += block_threads()) {
      const Bounds found = bounds().read(id);
      if (found.area() != 0) visit(id, found);
    }
  }

  __device__ void flush(const ByteIdTable& image_table, Votes votes) {
    each_found([&](int id, const Bounds& found) { image_table.stretch(id, found, votes); });
  }

 private:
  __device__ ByteIdTable bounds() { return {values_, byte_ids}; }

  u32 values_[byte_ids * Bounds::fields];
};

}  // namespace kernelscope::detail::boxes

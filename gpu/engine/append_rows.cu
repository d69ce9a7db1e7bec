// Gathering a batch's table, a turn at a time.
#include <atomic>

#include "gpu/device/kernel.cuh"
#include "gpu/engine/engine.hpp"

namespace kernelscope::detail {
namespace {

struct Append {
  Rows from;
  u32 first_image;
  Rows to;

  KERNELSCOPE_HOST_DEVICE void copy(u32 before, u32 first, u32 step) const {
    if (u64{before} + *from.count > to.capacity) return;
    for (u32 row = first; row < *from.count; row += step) {
      to.boxes[before + row] = from.boxes[row];
      if (to.sums != nullptr) to.sums[before + row] = from.sums[row];
      to.images[before + row] = first_image + (from.images != nullptr ? from.images[row] : 0);
    }
  }

  // Once past the capacity the count stays, so that it cannot wrap.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32 count_after(u32 before) const {
    return before > to.capacity ? before : before + *from.count;
  }
};

__global__ void append(Append job) {
  const u32 before = *job.to.count;
  job.copy(before, threadIdx.x, blockDim.x);
  __syncthreads();
  if (threadIdx.x == 0) *job.to.count = job.count_after(before);
}

}  // namespace

void append_rows(const Rows& from, u32 first_image, const Rows& to, Memory memory,
                 const Context& context) {
  const Append job{from, first_image, to};
  if (memory == Memory::device) return context.launch("append", append, linear_grid(1, 1024), job);
  const std::atomic_ref count(*to.count);
  u32 before = count.load();
  while (!count.compare_exchange_weak(before, job.count_after(before))) {
  }
  job.copy(before, 0, 1);
}

}  // namespace kernelscope::detail

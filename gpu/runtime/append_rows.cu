// Gathering a batch's table, an image at a time.
#include "gpu/runtime/engine.hpp"
#include "gpu/runtime/kernel.cuh"

namespace kernelscope::detail {
namespace {

struct Append {
  Rows from;
  u32 image;
  Rows to;
  u32* images;

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u32 rows_before() const {
    return image == 0 ? 0 : *to.count;
  }

  KERNELSCOPE_HOST_DEVICE void copy(u32 before, u32 first, u32 step) const {
    if (u64{before} + *from.count > to.capacity) return;
    for (u32 row = first; row < *from.count; row += step) {
      to.boxes[before + row] = from.boxes[row];
      if (to.sums != nullptr) to.sums[before + row] = from.sums[row];
      images[before + row] = image;
    }
  }

  // Once past the capacity the count stays, so that it cannot wrap.
  KERNELSCOPE_HOST_DEVICE void count(u32 before) const {
    *to.count = before > to.capacity ? before : before + *from.count;
  }
};

__global__ void append(Append job) {
  const u32 before = job.rows_before();
  job.copy(before, threadIdx.x, blockDim.x);
  __syncthreads();
  if (threadIdx.x == 0) job.count(before);
}

}  // namespace

void append_rows(const Rows& from, u32 image, const Rows& to, u32* images, Memory memory,
                 const Context& context) {
  const Append job{from, image, to, images};
  if (memory == Memory::device) return context.launch("append", append, linear_grid(1, 1024), job);
  job.copy(job.rows_before(), 0, 1);
  job.count(job.rows_before());
}

}  // namespace kernelscope::detail

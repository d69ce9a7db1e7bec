// Where a probe finds itself. The probes' PTX is put into other kernels', so they use only what
// every supported GPU has.
#pragma once

#include "app/trace/probes/counts.hpp"

namespace kernelscope::trace {

using u32 = std::uint32_t;

__device__ inline u32 thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ inline u32 block_row() { return blockIdx.z * gridDim.y + blockIdx.y; }
__device__ inline Count block() { return Count{block_row()} * gridDim.x + blockIdx.x; }
__device__ inline u32 multiprocessor() {
  u32 id = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

}  // namespace kernelscope::trace

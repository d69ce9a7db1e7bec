// Where a thread is, and how it follows the kernel before it.
#pragma once

#include <cuda_runtime.h>

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail {

constexpr int warp_size = 32;
constexpr u32 all_lanes = 0xffffffff;

__device__ inline int block_column() { return static_cast<int>(blockIdx.x); }
// A grid has at most 65,535 rows, so taller ones continue in z.
__device__ inline int block_row() { return static_cast<int>(blockIdx.z * gridDim.y + blockIdx.y); }

__device__ inline int block_width() { return static_cast<int>(blockDim.x); }
__device__ inline int block_height() { return static_cast<int>(blockDim.y); }
__device__ inline int block_threads() { return block_width() * block_height(); }

// Within the block.
__device__ inline int thread_column() { return static_cast<int>(threadIdx.x); }
__device__ inline int thread_row() { return static_cast<int>(threadIdx.y); }
__device__ inline int thread_rank() { return thread_row() * block_width() + thread_column(); }
__device__ inline int lane() { return thread_rank() & (warp_size - 1); }

// Within the grid.
__device__ inline int grid_column() { return block_column() * block_width() + thread_column(); }
__device__ inline int grid_row() { return block_row() * block_height() + thread_row(); }

template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

// From sm_90 on, a kernel whose grid starts early is set up while the one before it still runs,
// which hides most of a launch. It must call this before it touches global memory.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Blocks that are one warp wide.
constexpr BlockRule stacked_warps(int preferred_warps, int max_warps) {
  return {.preferred = {warp_size, preferred_warps},
          .width_step = warp_size,
          .max_width = warp_size,
          .max_threads = max_warps * warp_size};
}

inline Grid starting_early(Grid grid) {
  grid.starts_early = true;
  return grid;
}

inline Grid with_shared(Grid grid, std::size_t bytes) {
  grid.shared_bytes = bytes;
  return grid;
}

__device__ inline void prefetch(const void* global) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(global)));
}

// The lowest `count` bits, for any count.
__device__ inline u32 low_bits(int count) { return __funnelshift_lc(~0U, 0, max(count, 0)); }

__device__ inline int lowest_bit(u32 bits) { return __ffs(static_cast<int>(bits)) - 1; }

}  // namespace kernelscope::detail

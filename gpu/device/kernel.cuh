// Where a thread is, and how it follows the kernel before it.
#pragma once

#include <cuda_runtime.h>

#include "gpu/device/byte_selectors.cuh"
#include "gpu/runtime/plane.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail {

constexpr int warp_size = 32;
constexpr u32 all_lanes = 0xffffffff;

// The most that a multiprocessor holds.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int resident_threads = 2048;
#else
constexpr int resident_threads = 1024;  // or 1536
#endif

constexpr int threads_in(int warps) { return warps * warp_size; }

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

// From sm_90 on, a kernel whose grid starts early is set up while the one before it drains,
// which hides part of a launch. It must call this before it touches memory that others use.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// The same, and then lets the next kernel start and wait beside this one, which hides more. Where
// this one fills the GPU that loses: the next one's blocks crowd into the first gaps that open.
__device__ inline void wait_and_admit_next_kernel() {
  wait_for_previous_kernel();
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Blocks that are one warp wide.
constexpr BlockRule stacked_warps(int preferred_warps, int max_warps) {
  return {.preferred = {warp_size, preferred_warps},
          .width_step = warp_size,
          .max_width = warp_size,
          .max_threads = threads_in(max_warps)};
}

__device__ inline void prefetch(const void* global) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(global)));
}

// Into this multiprocessor's own cache.
__device__ inline void prefetch_near(const void* global) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(__cvta_generic_to_global(global)));
}

// The lowest `count` bits, for any count.
__device__ inline u32 low_bits(int count) { return __funnelshift_lc(~0U, 0, max(count, 0)); }

__device__ inline int lowest_bit(u32 bits) { return __ffs(static_cast<int>(bits)) - 1; }
__device__ inline int highest_bit(u32 bits) { return 31 - __clz(static_cast<int>(bits)); }

template <class Visit>
__device__ void each_bit(u32 bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

// One instruction, which the compiler does not always find for a constant mask.
__device__ inline u32 select_bits(u32 mask, u32 where_set, u32 where_clear) {
  u32 bits = 0;
  asm("lop3.b32 %0, %1, %2, %3, 0xca;" : "=r"(bits) : "r"(mask), "r"(where_set), "r"(where_clear));
  return bits;
}

// Votes of the whole warp.
__device__ inline bool any_lane(bool holds) {
  return __any_sync(all_lanes, static_cast<int>(holds)) != 0;
}
__device__ inline u32 lanes_where(bool holds) {
  return __ballot_sync(all_lanes, static_cast<int>(holds));
}

// Over the lanes in `group`, in each of them. Only those lanes call these.
template <class Combine>
__device__ u32 combine_lanes(u32 group, u32 own, Combine combine) {
  if (group == all_lanes) {
    for (int distance = 1; distance < warp_size; distance *= 2)
      own = combine(own, __shfl_xor_sync(all_lanes, own, distance));
    return own;
  }
  u32 all = 0;
  for (u32 rest = group; rest != 0; rest &= rest - 1) {
    all = combine(all, __shfl_sync(group, own, lowest_bit(rest)));
  }
  return all;
}

__device__ inline u32 lanes_max(u32 group, u32 own) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(group, own);
#else
  return combine_lanes(group, own, [](u32 a, u32 b) { return max(a, b); });
#endif
}

__device__ inline u32 lanes_sum(u32 group, u32 own) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(group, own);
#else
  return combine_lanes(group, own, [](u32 a, u32 b) { return a + b; });
#endif
}

__device__ inline u32 warp_or(u32 bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(all_lanes, bits);
#else
  return combine_lanes(all_lanes, bits, [](u32 a, u32 b) { return a | b; });
#endif
}

__device__ inline u32 warp_min(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(all_lanes, value);
#else
  return ~lanes_max(all_lanes, ~value);
#endif
}

}  // namespace kernelscope::detail

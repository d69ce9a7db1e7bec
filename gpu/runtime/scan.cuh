// Prefix sums within a warp and within a block.
#pragma once

#include "gpu/runtime/kernel.cuh"

namespace kernelscope::detail {

// The sum over this lane and those before it.
__device__ inline u32 warp_running_sum(u32 value) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const u32 before = __shfl_up_sync(all_lanes, value, distance);
    if (lane() >= distance) value += before;
  }
  return value;
}

// One block of whole warps replaces each value by the sum of those before it. Returns the total.
__device__ inline u32 block_exclusive_scan(u32* values, int count) {
  __shared__ u32 warp_totals[warp_size];
  const int warp = thread_rank() / warp_size;
  u32 total = 0;
  for (int first = 0; first < count; first += block_threads()) {
    const int i = first + thread_rank();
    // Other blocks of this kernel may have written the values, so read past the L1 cache.
    const u32 value = i < count ? __ldcg(values + i) : 0;
    const u32 within_warp = warp_running_sum(value);
    if (lane() == warp_size - 1) warp_totals[warp] = within_warp;
    __syncthreads();
    const u32 warp_total = lane() * warp_size < block_threads() ? warp_totals[lane()] : 0;
    const u32 through_warp = warp_running_sum(warp_total);
    const u32 before_warp = __shfl_sync(all_lanes, through_warp - warp_total, warp);
    if (i < count) values[i] = total + before_warp + within_warp - value;
    total += __shfl_sync(all_lanes, through_warp, warp_size - 1);
    __syncthreads();
  }
  return total;
}

// True in the one block that gets here last, which then sees what the others wrote before.
// `arrivals` starts at zero and returns to it.
__device__ inline bool is_last_block(u32* arrivals) {
  __syncthreads();
  bool last = false;
  if (thread_rank() == 0) {
    const u32 others = gridDim.x * gridDim.y * gridDim.z - 1;
    __threadfence();
    last = atomicInc(arrivals, others) == others;
    __threadfence();
  }
  return __syncthreads_or(static_cast<int>(last)) != 0;
}

}  // namespace kernelscope::detail

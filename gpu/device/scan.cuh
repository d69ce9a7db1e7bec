// Prefix sums within a warp and within a block.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

// The sum over this lane and those before it.
template <class Count>
__device__ Count warp_running_sum(Count value) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const Count before = __shfl_up_sync(all_lanes, value, distance);
    if (lane() >= distance) value += before;
  }
  return value;
}

struct BlockSum {
  u32 before;  // over the threads before this one
  u32 total;
};

// A block of whole warps calls it, and waits for all its threads before it calls it again.
__device__ inline BlockSum block_sum(u32 value) {
  __shared__ u32 warp_totals[warp_size];
  const int warp = thread_rank() / warp_size;
  const u32 within_warp = warp_running_sum(value);
  if (lane() == warp_size - 1) warp_totals[warp] = within_warp;
  __syncthreads();
  const u32 warp_total = lane() * warp_size < block_threads() ? warp_totals[lane()] : 0;
  return {lanes_sum(all_lanes, lane() < warp ? warp_total : 0) + within_warp - value,
          lanes_sum(all_lanes, warp_total)};
}

// One block of whole warps replaces each value by the sum of those before it. Returns the total.
__device__ inline u32 block_exclusive_scan(u32* values, int count) {
  u32 total = 0;
  for (int first = 0; first < count; first += block_threads()) {
    const int i = first + thread_rank();
    // Other blocks of this kernel may have written the values, so read past the L1 cache.
    const BlockSum sum = block_sum(i < count ? __ldcg(values + i) : 0);
    if (i < count) values[i] = total + sum.before;
    total += sum.total;
    __syncthreads();
  }
  return total;
}

// True in the one of `blocks` that gets here last, which then sees what the others wrote before.
// `arrivals` starts at zero and returns to it.
__device__ inline bool is_last_block(u32* arrivals,
                                     u32 blocks = gridDim.x * gridDim.y * gridDim.z) {
  __syncthreads();
  bool last = false;
  if (thread_rank() == 0) {
    const u32 others = blocks - 1;
    __threadfence();
    last = atomicInc(arrivals, others) == others;
    __threadfence();
  }
  return __syncthreads_or(static_cast<int>(last)) != 0;
}

}  // namespace kernelscope::detail

// Phases within one kernel, each of which starts when the whole of the one before is over.
//
// A barrier across a grid hangs unless all its blocks are resident at once. So no block owns a
// share of the work here. It draws a ticket, which names a phase and a share, and waits only for
// earlier tickets. Those are held by blocks that are running.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

// It must be zeros when the kernel starts.
template <int most_phases>
struct Phases {
  // `shares` whole blocks call it. Each thread's work(phase, share) says whether it wants another
  // phase, and they end after one in which no thread did.
  template <class Work>
  __device__ void run(u32 shares, const Work& work) {
    constexpr u32 wants_more = 1U << 16;
    __shared__ u32 drawn;
    u32 ticket = thread_rank() == 0 ? atomicAdd(&tickets, 1U) : 0;
    for (bool goes_on = true; goes_on;) {
      if (thread_rank() == 0) {
        drawn = ticket;
        goes_on = ticket < shares || wait_for(finished[ticket / shares - 1], shares) >= wants_more;
      }
      goes_on = __syncthreads_and(static_cast<int>(goes_on)) != 0;
      const u32 phase = drawn / shares;
      const bool wants = __syncthreads_or(goes_on && work(phase, drawn % shares)) != 0;
      if (thread_rank() != 0) continue;
      if (goes_on) ticket = atomicAdd(&tickets, 1U);
      asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(
                       __cvta_generic_to_global(finished + phase)),
                   "r"(wants ? wants_more + 1 : 1)
                   : "memory");
    }
  }

  __device__ static u32 wait_for(const u32& counter, u32 shares) {
    while (true) {
      u32 seen = 0;
      asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                   : "=r"(seen)
                   : "l"(__cvta_generic_to_global(&counter))
                   : "memory");
      if ((seen & 0xffff) >= shares) return seen;
    }
  }

  u32 tickets;
  // The shares that are done, and above them those that want more. The blocks leave in one more.
  u32 finished[most_phases + 1];
};

}  // namespace kernelscope::detail

// The probes that time each block. They keep nothing in registers between them.
#include "app/trace/probes/clocks.hpp"
#include "app/trace/probes/thread.cuh"

namespace kernelscope::trace {
extern "C" {

__constant__ ClockControl ks_control;

__device__ void ks_enter() {
  if ((threadIdx.x | threadIdx.y | threadIdx.z) != 0) return;
  BlockClock& clock = ks_control.blocks[block()];
  __builtin_assume(__isGlobal(&clock));
  clock.start_cycle = clock64();
  if (block() < BlockClock::with_timer) {
    u32 nanoseconds = 0;
    asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(nanoseconds));
    clock.start_ns = nanoseconds;
  }
  clock.multiprocessor = multiprocessor();
}

// The last warp to leave writes last.
__device__ void ks_leave() {
  BlockClock& clock = ks_control.blocks[block()];
  __builtin_assume(__isGlobal(&clock));
  clock.end_cycle = clock64();
}

}  // extern "C"
}  // namespace kernelscope::trace

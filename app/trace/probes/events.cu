// The probes that log a block's accesses to shared memory, and its barriers.
#include "app/trace/probes/events.hpp"
#include "app/trace/probes/thread.cuh"

namespace kernelscope::trace {
extern "C" {

__constant__ EventControl ks_control;

__device__ __noinline__ void ks_enter() {
  if (ks_control.poison_end == 0) return;
  const u32 threads = blockDim.x * blockDim.y * blockDim.z;
  for (u32 at = ks_control.poison_begin + thread_rank(); at < ks_control.poison_end; at += threads)
    asm volatile("st.shared.u8 [%0], %1;" ::"r"(at), "r"(ks_control.poison) : "memory");
  __syncthreads();
}

// Whether this block is logged.
__device__ __noinline__ u32 ks_interest() {
  const bool is_last = block() + 1 == Count{gridDim.x} * gridDim.y * gridDim.z;
  return ks_control.stride != 0 && (is_last || block() % ks_control.stride == 0) ? 1 : 0;
}

// Returns where a store is to repeat its value.
__device__ __noinline__ void* ks_event(u32 site, u32 deed, u32 bytes, Address address) {
  const Count place = min(atomicAdd(ks_control.count, 1), Count{ks_control.capacity});
  SharedEvent& event = ks_control.events[place];
  event.block = ks_control.first_block + static_cast<u32>(block());
  event.address = static_cast<u32>(address);
  event.site = site;
  event.thread = static_cast<std::uint16_t>(thread_rank());
  event.deed = static_cast<Deed>(deed);
  event.bytes = static_cast<std::uint8_t>(bytes);
  return &event.value;
}

// One of the lanes logs it for all of them.
__device__ __noinline__ void ks_block_barrier() {
  const u32 present = __activemask();
  if (thread_rank() % warp_lanes + 1 == __ffs(static_cast<int>(present)))
    ks_event(0, static_cast<u32>(Deed::block_barrier), 0, present);
  __syncwarp(present);
}

// The kernel's own barrier comes next, so the event lies between the lanes' accesses.
__device__ __noinline__ void ks_warp_barrier(u32 lanes) {
  __syncwarp(lanes);
  if (thread_rank() % warp_lanes + 1 == __ffs(static_cast<int>(__activemask() & lanes)))
    ks_event(0, static_cast<u32>(Deed::warp_barrier), 0, lanes);
}

}  // extern "C"
}  // namespace kernelscope::trace

// What the probes that look for races are told, and the log that they write.
#pragma once

#include "app/trace/probes/counts.hpp"

namespace kernelscope::trace {

enum class Deed : std::uint8_t {
  load,
  store,
  atomic,
  watch,  // a volatile load, by which a thread may look at what atomics change
  copy,   // a store whose value is not known
  block_barrier,
  warp_barrier
};

// One thread's access to shared memory, or some lanes' barrier. An event that must happen before
// another is earlier in the log.
struct alignas(16) SharedEvent {
  std::array<std::uint8_t, 16> value = {};  // of a store
  std::uint32_t block = 0;                  // counted on through all the kernel's launches
  std::uint32_t address = 0;                // for a barrier, a bit for each lane
  std::uint32_t site = 0;
  std::uint16_t thread = 0;
  Deed deed = {};
  std::uint8_t bytes = 0;
};

struct EventControl {
  std::uint32_t stride;  // one block in this many is logged, and the last; none if it is 0
  std::uint32_t first_block;
  std::uint32_t capacity;
  SharedEvent* events;  // and one more, for those that do not fit
  Count* count;         // may pass the capacity
  // Each block first fills these bytes of its shared memory.
  std::uint32_t poison_begin;
  std::uint32_t poison_end;
  std::uint32_t poison;
};

}  // namespace kernelscope::trace

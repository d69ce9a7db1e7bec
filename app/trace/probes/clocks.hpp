// What the probes at a block's entry and exit leave behind.
#pragma once

#include "app/trace/probes/counts.hpp"

namespace kernelscope::trace {

// Each multiprocessor has its own exact count of cycles. The GPU has one timer, which is coarse.
struct BlockClock {
  // The timer is slow to read, so only this many blocks do. The first wave reaches every
  // multiprocessor.
  static constexpr Count with_timer = 2048;

  Count start_cycle;
  Count end_cycle;
  std::uint32_t start_ns;
  std::uint32_t multiprocessor;
};

struct ClockControl {
  BlockClock* blocks;
};

}  // namespace kernelscope::trace

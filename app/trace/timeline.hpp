// When each block of one launch ran, and on which multiprocessor.
#pragma once

#include <span>
#include <vector>

#include "app/trace/probes/clocks.hpp"
#include "app/trace/probes/probed_kernels.hpp"
#include "kernelscope/stopwatch.hpp"

namespace kernelscope::trace {

// From the first block's start.
struct BlockSpan {
  float start_us = 0;
  float end_us = 0;
  std::uint32_t block = 0;
  std::uint32_t multiprocessor = 0;

  [[nodiscard]] float duration_us() const { return end_us - start_us; }
};

struct TimelineFigures {
  double length_us = 0;
  double tail_us = 0;  // at its end, in which under a quarter as many blocks ran as before
  double median_block_us = 0;
  double longest_block_us = 0;
  int multiprocessors = 0;  // of the GPU, or one more than the greatest number that it gives them
  double probes_slowdown = 0;  // the launch's time with the probes, over that without
};

struct Timeline {
  TimelineFigures figures = {};
  std::vector<BlockSpan> spans = {};  // in order of their start; none for a huge grid
};

// The clocks are those of a grid's blocks, in raster order.
Timeline timeline_of(std::span<const BlockClock> clocks, double cycles_per_us);

// What the probes did to the launch's time, as a sentence.
std::string slowdown_text(const TimelineFigures& figures);

// Keeps as many blocks as can be drawn, and the long ones among them.
void thin_out(Timeline& timeline);

// Of that kernel's first launch, in a run from a cold cache.
Timeline time_blocks(ProbedKernels& probed, Stopwatch& stopwatch, const Runnable& version,
                     const Launch& launch);

}  // namespace kernelscope::trace

// The benchmark's record of the opening scene on a GPU, for machines that have none.
// tests/bench/record.py makes record.json.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "kernelscope/image.hpp"
#include "kernelscope/stopwatch.hpp"

namespace kernelscope::live {

struct RecordedKernel {
  std::string stage;
  double time_us = 0;
  std::string verdict;
};

struct RecordedRung {
  Timing timing;
  std::vector<RecordedKernel> kernels;  // the longest first
};

// One step of the opening chain, on the scene at one size.
struct RecordedLadder {
  std::string gpu;
  std::string op;
  Size size;
  std::string checksum;  // these two are as in TimedWork
  std::string values;
  double floor_us = 0;
  std::map<std::string, RecordedRung, std::less<>> rungs = {};
};

std::span<const RecordedLadder> recorded_ladders();

}  // namespace kernelscope::live

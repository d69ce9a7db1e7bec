// The closing report of a command that ran on frames: what was launched, and where the time went.
#pragma once

#include <cstddef>
#include <string>

#include "app/batch/batch.hpp"

namespace kernelscope::cli {

struct Tally {
  std::size_t frames = 0;  // with those that failed or were skipped
  std::size_t skipped = 0;
  std::size_t failures = 0;
  Seconds elapsed{};
};

std::string closing_report(const BatchPlan& plan, const BatchReport& report, const Tally& tally);

}  // namespace kernelscope::cli

// What every panel is given: state to edit, and results to draw.
#pragma once

#include <string>
#include <utility>

#include "app/viewer/state.hpp"

namespace kernelscope::viewer {

struct Graphics {
  bool interop = false;
  std::string interop_problem = {};
  double display_us = 0;
};

struct Ui {
  State& state;
  const live::Results& results;
  const Graphics& graphics;

  // Results lag behind the state. These are null unless they are about what is chosen now.
  [[nodiscard]] const live::Timings* timings() const {
    const auto& timings = results.timings;
    const bool current = timings && timings->settings.operation == state.operation &&
                         timings->settings.version == state.settings().version;
    return current ? &*timings : nullptr;
  }
  [[nodiscard]] const live::Ladder* ladder() const {
    const bool current = results.ladder.operation == state.operation && state.image &&
                         results.ladder.size == state.image->size();
    return current ? &results.ladder : nullptr;
  }
  [[nodiscard]] const live::Verdict* verdict() const {
    const auto& verdict = results.verdict;
    return verdict && results.frame && verdict->frame.lock() == results.frame ? &*verdict : nullptr;
  }

  [[nodiscard]] std::optional<double> floor_us() const {
    if (ladder() == nullptr || !ladder()->floor) return {};
    return ladder()->floor->median_us;
  }

  // The kernel whose blocks the block sliders shape, if it has been launched.
  [[nodiscard]] const live::KernelTime* main_kernel() const {
    if (timings() == nullptr || timings()->kernels.empty()) return nullptr;
    const BlockShape block = block_of(timings()->settings);
    for (const live::KernelTime& kernel : timings()->kernels) {
      const dim3& threads = kernel.grid.threads;
      if (kernel.grid.tile.pixels() != 0 &&
          std::cmp_equal(threads.x * threads.y, block.threads())) {
        return &kernel;
      }
    }
    return &timings()->kernels.front();
  }
};

}  // namespace kernelscope::viewer

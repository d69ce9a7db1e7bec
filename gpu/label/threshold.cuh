// Which pixels are foreground, for every GPU version of label.
#pragma once

#include "gpu/label/job.hpp"
#include "gpu/label/otsu.hpp"
#include "gpu/runtime/kernel.cuh"

namespace kernelscope::detail::label {

__device__ inline int threshold_of(const Job& job) {
  return job.params.otsu ? job.summary->threshold : job.params.threshold;
}

__device__ inline bool is_foreground(const Job& job, int x, int y) {
  return (job.gray(x, y) > threshold_of(job)) != job.params.invert;
}

struct Otsu {
  explicit Otsu(Arena& arena) : histogram(arena.take<u32>(gray_levels)) {}

  // If the job asks for it, leaves Otsu's threshold in its summary. The stages are "histogram"
  // and "otsu".
  void run(const Job& job, const Context& context) const;

  u32* histogram;
};

}  // namespace kernelscope::detail::label

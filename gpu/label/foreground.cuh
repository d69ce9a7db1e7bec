// Which pixels are foreground and which are joined, for every GPU version of label.
#pragma once

#include "gpu/label/job.hpp"
#include "gpu/levels/otsu.cuh"

namespace kernelscope::detail::label {

__device__ inline int threshold_of(const Job& job, int image = 0) {
  return job.params.otsu ? job.summary[image].threshold : job.params.threshold;
}

template <bool from_ids>
__device__ bool is_foreground(const Job& job, int x, int y) {
  if (!job.labels.contains(x, y)) return false;
  if constexpr (from_ids) return job.is_object(job.ids(x, y));
  return (job.gray(x, y) > threshold_of(job)) != job.params.invert;
}

// Whether a foreground pixel is joined to the one that is i to the right and j below.
template <bool from_ids>
__device__ bool joins(const Job& job, int x, int y, int i, int j) {
  if constexpr (!from_ids) return is_foreground<false>(job, x + i, y + j);
  return job.labels.contains(x + i, y + j) && job.ids(x + i, y + j) == job.ids(x, y);
}

using levels::Otsu;

// If the job asks for it, leaves each image's Otsu threshold in its summary.
inline void choose_threshold(const Job& job, const Otsu& otsu, const Context& context) {
  if (!job.params.otsu) return;
  otsu.run(job.gray, &job.summary->threshold, sizeof(LabelSummary) / sizeof(int), context);
}

}  // namespace kernelscope::detail::label

// What every version of boxes is given.
#pragma once

#include "gpu/tables/job.hpp"

namespace kernelscope::detail::boxes {

struct Job : tables::Job {
  static Job of(const Call& call);
};

}  // namespace kernelscope::detail::boxes

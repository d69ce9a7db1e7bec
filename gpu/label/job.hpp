// What every version of label is given.
#pragma once

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::label {

struct Job {
  Plane<const u8> gray;
  Plane<u32> labels;
  LabelParams params;
  LabelSummary* summary;  // the version writes both fields
};

}  // namespace kernelscope::detail::label

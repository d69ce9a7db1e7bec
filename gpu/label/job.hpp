// What every version of label is given.
#pragma once

#include "gpu/runtime/ids.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::label {

struct Job {
  static Job of(const Call& call);

  Plane<const u8> gray;
  Plane<u32> labels;
  LabelParams params;
  LabelSummary* summary;  // the version writes one for each image

  // If there are any, they take the place of `gray`, and only the connectivity is read.
  Integers ids;
  IdFilter is_object;

  [[nodiscard]] bool from_ids() const { return ids.bytes != 0; }
};

}  // namespace kernelscope::detail::label

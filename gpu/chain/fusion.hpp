// Two neighbouring steps that `tuned` does together.
#pragma once

#include "gpu/runtime/call.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::chain {

struct Fusion {
  Operation first;
  Operation second;
  bool (*suits)(const Values& first, Size max_size, int batch);
  // A version of one of the two, whose call has the other's values as its `partner`.
  Rung rung;
};

const Fusion& gray_and_blur();
const Fusion& label_and_boxes();

}  // namespace kernelscope::detail::chain

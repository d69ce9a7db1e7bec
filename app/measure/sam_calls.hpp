// The calls of sam.hpp, ready to be timed on a batch of masks.
#pragma once

#include <span>
#include <string_view>

#include "app/measure/workload.hpp"

namespace kernelscope {

struct SamCall {
  std::string_view name;
  Operation operation;  // whose versions it takes
  // The chain has the masks, on the host. They are foreground where not 0.
  PrepareWorkload workload;
};

std::span<const SamCall> sam_calls();

}  // namespace kernelscope

// The calls of sam.hpp, ready to be timed on a batch of masks.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "kernelscope/resources.hpp"

namespace kernelscope::pipeline {

struct SamCall {
  std::string_view name;
  Operation operation;  // whose versions it takes
  int pixel_bytes;      // that it must read and write
  // The masks lie on the host, and are foreground where not 0. What it returns owns its memory.
  std::function<void()> (*prepare)(const AnyView& masks, const Version& version, Stream stream);
};

std::span<const SamCall> sam_calls();

}  // namespace kernelscope::pipeline

// Objects' pixels as COCO's compressed run lengths.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kernelscope/image.hpp"

namespace kernelscope::io {

// The image that a crop was cut from, and the crop's corner in it.
struct Whole {
  Size size = {};
  int left = 0;
  int top = 0;
};

// The `counts` in the whole of each of these ids, from one pass over the crop.
std::vector<std::string> run_lengths(HostIdView crop, std::span<const std::uint32_t> ids,
                                     Whole whole);

}  // namespace kernelscope::io

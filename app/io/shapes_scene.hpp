// The `shapes` pattern: bright shapes that do not touch, on a dark ground.
#pragma once

#include <cstdint>

#include "app/io/image.hpp"

namespace kernelscope::io {

Picture shapes_picture(Size size, std::uint32_t seed);
Mask shapes_mask(Size size, std::uint32_t seed);

}  // namespace kernelscope::io

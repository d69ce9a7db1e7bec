// The patterns of objects that do not touch. Each mask holds the objects of the picture with its
// seed.
#pragma once

#include <cstdint>

#include "app/io/image.hpp"

namespace kernelscope::scenes {

// Flat and bright, on a dark ground.
io::Picture shapes_picture(Size size, std::uint32_t seed);
io::Mask shapes_mask(Size size, std::uint32_t seed);

// Banded stones on dark sand, with the grain, soft shadows and weak edges of a photograph.
io::Picture pebbles_picture(Size size, std::uint32_t seed);
io::Mask pebbles_mask(Size size, std::uint32_t seed);

// 0 or 255, in packed rows: a few blobs with rough outlines, and specks and holes.
void paint_segments(std::uint8_t* pixels, Size size, std::uint32_t seed);

}  // namespace kernelscope::scenes

// Setting a color step's ranges from a click on the picture.
#pragma once

#include "kernelscope/description.hpp"

namespace kernelscope::viewer {

// Puts the ranges around the colour at that pixel of an 8-bit host picture, or widens them to it.
void pick_color(Values& ranges, const AnyView& picture, int x, int y, bool widens);

}  // namespace kernelscope::viewer

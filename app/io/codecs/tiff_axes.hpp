// The time, slice and channel of each page of a TIFF that names its axes.
#pragma once

#include "app/io/codecs/tiff_description.hpp"
#include "app/io/frames/stack.hpp"

namespace kernelscope::io {

// Gives the pages that were found their positions. If a channel is chosen, or the file is a photo,
// only that channel's pages stay, in the order of time and then of slices.
void place_on_axes(const TiffDescription& description, StackSearch& search);

}  // namespace kernelscope::io

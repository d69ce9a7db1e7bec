// A box on each connected region of an id, as for two cars in a class mask. On the host.
#pragma once

#include <vector>

#include "kernelscope/kernelscope.hpp"

namespace kernelscope::pipeline {

// By id, and within an id in raster order of each region's first pixel. `connectivity` is 4 or 8.
std::vector<Box> region_boxes(HostIdView ids, const BoxesParams& params, int connectivity);

}  // namespace kernelscope::pipeline

// Telling a picture from a mask by its pixels. The guess may refuse a file, and changes no answer.
#pragma once

#include <string_view>

#include "app/io/raster.hpp"

namespace kernelscope::io {

// Of one channel of at most 32 bits: whether its values pass into each other through levels
// between, as a photo's do and a smoothed mask's.
bool has_soft_edges(const StoredRaster& ids);

// The options that cut such a picture half way between its background and its objects.
std::string_view threshold_advice(const StoredRaster& raster);

inline constexpr std::string_view video_advice =
    "--from threshold with --threshold otsu, or for a mask --threshold 127";

}  // namespace kernelscope::io

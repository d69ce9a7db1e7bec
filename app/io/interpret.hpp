// Takes stored numbers as a picture or as a mask. The raster must borrow that image's buffer.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>

#include "app/io/raster.hpp"
#include "app/io/read.hpp"
#include "app/io/spread.hpp"

namespace kernelscope::io {

// Empty unless the picture is deeper than 8 bits. It drops any alpha.
std::optional<Spread> deep_spread(StoredRaster& raster);

// `photo` is the path of the file's photo, or empty. `whole_file` gives the spread of all the
// file's frames, if it has several. It is called only if that is needed.
void interpret(StoredRaster& raster, const ReadOptions& options, Picture& picture,
               const std::string& photo = "",
               const std::function<std::optional<Spread>()>& whole_file = {});

// Whether it is a mask in colour with a pixel that is not gray.
bool has_colored_ids(const StoredRaster& raster);

// `colored_frame` names a frame of the sequence that has such a pixel, or is empty. It too is
// called only if needed.
void interpret(StoredRaster& raster, const ReadOptions& options, Mask& mask,
               const std::string& photo = "",
               const std::function<std::string()>& colored_frame = {});

template <class Image>
inline constexpr Content content_of =
    std::is_same_v<Image, Mask> ? Content::mask : Content::picture;

// As read_values() gives them. The view lies in the raster.
AnyView stored_values(StoredRaster& raster);

}  // namespace kernelscope::io

// Takes stored numbers as a picture or as a mask. The raster must borrow that image's buffer.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>

#include "app/io/raster.hpp"
#include "app/io/read.hpp"

namespace kernelscope::io {

// The values that deep pictures hold. It always covers 0.
struct Extent {
  double low = 0;
  double high = 0;
  bool real = false;
  bool fractional = false;

  void include(const Extent& other);
};

// Empty unless the picture is deeper than 8 bits.
std::optional<Extent> deep_extent(const StoredRaster& raster);

// `other_frames` gives the extent of the whole sequence, and is called only if that is needed.
void interpret(StoredRaster& raster, const ReadOptions& options, Picture& picture,
               const std::function<Extent()>& other_frames = {});

// Whether it is a mask in colour with a pixel that is not gray.
bool has_colored_ids(const StoredRaster& raster);

// `photo` is the path of the mask's photo, or empty. `colored_frame` names a frame of the sequence
// that has such a pixel, or is empty. It too is called only if needed.
void interpret(StoredRaster& raster, const ReadOptions& options, Mask& mask,
               const std::string& photo = "",
               const std::function<std::string()>& colored_frame = {});

template <class Image>
inline constexpr Content content_of =
    std::is_same_v<Image, Mask> ? Content::mask : Content::picture;

}  // namespace kernelscope::io

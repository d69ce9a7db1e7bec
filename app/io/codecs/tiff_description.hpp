// What tifffile, ImageJ and OME say of a stack in a TIFF's description.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "app/io/pixel_size.hpp"

namespace kernelscope::io {

struct TiffDescription {
  enum class Axis : std::uint8_t { unnamed, samples, channels, frames };

  // Of the page that has the description.
  struct Geometry {
    std::uint64_t width;
    std::uint64_t height;
    std::uint64_t samples;
    double across = 0;  // pixels to a unit; 0 if the page does not say
    double down = 0;
  };

  struct NamedAxis {
    char letter;  // T, Z or C
    double length;

    friend bool operator==(const NamedAxis&, const NamedAxis&) = default;
  };

  TiffDescription() = default;
  TiffDescription(std::string_view text, Geometry page);

  bool is_microscopy = false;    // ImageJ or OME wrote it
  bool has_shape = false;        // it was saved from an array
  double pages = 0;              // that it should have; 0 if it does not say
  bool may_hide_pages = false;   // their pixels follow the first page's, without headers
  Axis samples = Axis::unnamed;  // what a page's samples are
  int channels = 0;              // of this many pages in a row, if they could be colours
  bool names_channels = false;
  bool is_thin = false;         // as (512, 512, 7), whose pages are then 7 pixels wide
  std::vector<NamedAxis> axes;  // of its pages, from the one that changes fastest
  std::optional<PixelSize> pixel_size;
  bool has_several_pixel_sizes = false;  // in its series, so it has none
  bool has_several_shapes = false;       // in its series, so the axes are those of only one
  bool is_offset = false;                // as a Page is
  bool is_calibrated = false;            // its values stand for others in some other way
};

// Whether there are several.
bool has_channels(std::span<const TiffDescription::NamedAxis> axes);

}  // namespace kernelscope::io

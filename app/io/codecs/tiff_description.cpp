// What tifffile, ImageJ and OME say of a stack in a TIFF's description.
#include "app/io/codecs/tiff_description.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "app/base/json.hpp"
#include "app/base/text.hpp"

namespace kernelscope::io {
namespace {

using Axis = TiffDescription::Axis;

int color_count(double length) { return length == 3 || length == 4 ? static_cast<int>(length) : 0; }

double number_after(std::string_view text, std::string_view mark) {
  return static_cast<double>(leading_number(text_after(text, mark)));
}

Axis axis_named(char letter) {
  if (letter == 'S') return Axis::samples;
  if (letter == 'C') return Axis::channels;
  return letter == 'Q' ? Axis::unnamed : Axis::frames;
}

// {"shape": [4, 48, 64], "axes": "ZYX", "truncated": true}
void read_tifffile(std::string_view text, TiffDescription::Geometry page, TiffDescription& result) {
  const nlohmann::json root = parse_json(text);
  const auto shape = root.at("shape").get<std::vector<double>>();
  std::string axes = root.value("axes", "");
  result.has_shape = true;
  result.may_hide_pages = root.value("truncated", false);
  result.pages = 1 / static_cast<double>(page.width * page.height * page.samples);
  for (const double length : shape) result.pages *= length;
  if (shape.size() < 3) return;
  result.is_thin = page.samples == 1 && shape.size() == 3 && axes.empty() && shape[2] > 1 &&
                   4 * shape[2] <= std::min(shape[0], shape[1]);
  if (axes.size() != shape.size()) axes.assign(shape.size(), 'Q');
  const bool is_interleaved = page.samples > 1 && shape.back() == static_cast<double>(page.samples);
  const Axis axis = axis_named(axes[axes.size() - (is_interleaved ? 1 : 3)]);
  if (page.samples > 1) {
    result.samples = axis;
  } else if (axis != Axis::frames) {
    result.channels = color_count(shape[shape.size() - 3]);
    result.names_channels = axis != Axis::unnamed;
  }
}

}  // namespace

TiffDescription::TiffDescription(std::string_view text, Geometry page) {
  if (text.starts_with("ImageJ=")) {
    is_microscopy = true;
    pages = number_after(text, "\nimages=");
    may_hide_pages = true;
    samples = Axis::samples;
    channels = color_count(number_after(text, "\nchannels="));
    names_channels = true;
  } else if (text.find("<OME") != std::string_view::npos) {
    is_microscopy = true;
    samples = Axis::samples;
    const bool channels_come_first =
        text_after(text, " DimensionOrder=\"").starts_with("XYC") ||
        (number_after(text, " SizeZ=\"") == 1 && number_after(text, " SizeT=\"") == 1);
    if (channels_come_first) channels = color_count(number_after(text, " SizeC=\""));
    names_channels = true;
  } else if (text.starts_with('{')) {
    try {
      read_tifffile(text, page, *this);
    } catch (const std::exception&) {
      *this = {};  // someone else's JSON
    }
  }
}

}  // namespace kernelscope::io

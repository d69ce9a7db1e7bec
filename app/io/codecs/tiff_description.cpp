// What tifffile, ImageJ and OME say of a stack in a TIFF's description.
#include "app/io/codecs/tiff_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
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

// Up to the next `end`. Empty if the mark is missing.
std::string_view word_after(std::string_view text, std::string_view mark, char end) {
  const std::string_view rest = text_after(text, mark);
  return rest.substr(0, rest.find(end));
}

double real_in(std::string_view text, double otherwise = 0) {
  std::from_chars(text.begin(), text.end(), otherwise);
  return otherwise;
}

// ImageJ=1.54f, channels=2, slices=5, unit=micron, cf=0, c0=-32768.0 and so on, a line each
void read_imagej(std::string_view text, TiffDescription::Geometry page, TiffDescription& result) {
  const auto value = [&](std::string_view name) {
    return word_after(text, fmt::format("\n{}=", name), '\n');
  };
  result.axes = {{'C', real_in(value("channels"), 1)},
                 {'Z', real_in(value("slices"), 1)},
                 {'T', real_in(value("frames"), 1)}};
  // A resolution is read as a float, whose further digits mean nothing.
  const auto side = [](double resolution) {
    return real_in(fmt::format("{:.7g}", 1 / resolution));
  };
  result.pixel_size = real_pixel_size(side(page.across), value("unit"),
                                      side(page.down > 0 ? page.down : page.across),
                                      value(value("yunit").empty() ? "unit" : "yunit"));
  const bool is_plain_line = real_in(value("cf")) == 0 && real_in(value("c1"), 1) == 1;
  result.is_offset = is_plain_line && real_in(value("c0")) == -32768;
  result.is_calibrated = !result.is_offset && !(is_plain_line && real_in(value("c0")) == 0);
}

// <Pixels DimensionOrder="XYCZT" SizeC="2" PhysicalSizeX="0.5" PhysicalSizeXUnit="µm" ...>
void read_ome(std::string_view text, TiffDescription::Geometry page, TiffDescription& result) {
  const auto value = [&](std::string_view name) {
    return word_after(text, fmt::format(" {}=\"", name), '"');
  };
  for (const char letter : value("DimensionOrder")) {
    if (letter == 'X' || letter == 'Y') continue;
    const double length = real_in(value(fmt::format("Size{}", letter)), 1);
    result.axes.push_back(
        {letter, letter == 'C' ? length / static_cast<double>(page.samples) : length});
  }
  const auto unit = [&](std::string_view name) { return value(name).empty() ? "um" : value(name); };
  const bool has_height = !value("PhysicalSizeY").empty();
  result.pixel_size =
      real_pixel_size(real_in(value("PhysicalSizeX")), unit("PhysicalSizeXUnit"),
                      real_in(value(has_height ? "PhysicalSizeY" : "PhysicalSizeX")),
                      unit(has_height ? "PhysicalSizeYUnit" : "PhysicalSizeXUnit"));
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
  for (std::size_t i = axes.size(); i-- > 0;) {
    if (axes[i] == 'T' || axes[i] == 'Z' || axes[i] == 'C')
      result.axes.push_back({axes[i], shape[i]});
  }
  // The channels of such an array may be the samples of its pages.
  if (page.samples > 1 && !axes.ends_with('S')) result.axes.clear();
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
    read_imagej(text, page, *this);
  } else if (text.find("<OME") != std::string_view::npos) {
    is_microscopy = true;
    samples = Axis::samples;
    const bool channels_come_first =
        text_after(text, " DimensionOrder=\"").starts_with("XYC") ||
        (number_after(text, " SizeZ=\"") == 1 && number_after(text, " SizeT=\"") == 1);
    if (channels_come_first) channels = color_count(number_after(text, " SizeC=\""));
    names_channels = true;
    read_ome(text, page, *this);
  } else if (text.starts_with('{')) {
    try {
      read_tifffile(text, page, *this);
    } catch (const std::exception&) {
      *this = {};  // someone else's JSON
    }
  }
}

}  // namespace kernelscope::io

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

// One series: <Pixels DimensionOrder="XYCZT" SizeC="2" PhysicalSizeX="0.5" PhysicalSizeXUnit="µm">
TiffDescription read_series(std::string tag, TiffDescription::Geometry page) {
  std::ranges::replace_if(tag, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  const auto value = [&](std::string_view name) {
    const std::string_view quoted = text_after(tag, fmt::format(" {}=", name));
    return quoted.empty() ? quoted : quoted.substr(1, quoted.find(quoted.front(), 1) - 1);
  };
  const auto length_of = [&](char letter) {
    return real_in(value(fmt::format("Size{}", letter)), 1);
  };
  TiffDescription series;
  for (const char letter : value("DimensionOrder")) {
    if (letter == 'X' || letter == 'Y') continue;
    series.axes.push_back(
        {letter, length_of(letter) / static_cast<double>(letter == 'C' ? page.samples : 1)});
  }
  if (value("DimensionOrder").starts_with("XYC") || length_of('Z') * length_of('T') == 1)
    series.channels = color_count(length_of('C'));
  const auto unit = [&](std::string_view name) { return value(name).empty() ? "um" : value(name); };
  const bool has_height = !value("PhysicalSizeY").empty();
  series.pixel_size =
      real_pixel_size(real_in(value("PhysicalSizeX")), unit("PhysicalSizeXUnit"),
                      real_in(value(has_height ? "PhysicalSizeY" : "PhysicalSizeX")),
                      unit(has_height ? "PhysicalSizeYUnit" : "PhysicalSizeXUnit"));
  return series;
}

// The frames of all series are numbered as one run, so only what they all say holds for each.
TiffDescription read_ome(std::string_view text, TiffDescription::Geometry page) {
  constexpr std::string_view mark = "DimensionOrder=";
  std::optional<TiffDescription> all;
  for (std::size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark)) {
    const std::size_t start = text.find_last_of('<', at) + 1;
    const std::size_t end = std::min(text.find('>', at), text.size());
    const TiffDescription series = read_series(std::string(text.substr(start, end - start)), page);
    text.remove_prefix(end);
    if (!all) all = series;
    all->has_several_pixel_sizes |= series.pixel_size && all->pixel_size
                                        ? !agree(*series.pixel_size, *all->pixel_size)
                                        : series.pixel_size || all->pixel_size;
    all->has_several_shapes |= series.axes != all->axes;
    if (has_channels(series.axes)) all->axes = series.axes;
  }
  if (all && all->has_several_pixel_sizes) all->pixel_size.reset();
  if (all && all->has_several_shapes) all->channels = 0;
  return all.value_or(TiffDescription());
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

bool has_channels(std::span<const TiffDescription::NamedAxis> axes) {
  return std::ranges::any_of(
      axes, [](const auto& axis) { return axis.letter == 'C' && axis.length > 1; });
}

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
    *this = read_ome(text, page);
    is_microscopy = true;
    samples = Axis::samples;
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

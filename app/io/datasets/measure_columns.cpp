#include "app/io/datasets/measure_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "app/base/text.hpp"

namespace kernelscope::io {

PixelSize parse_pixel_size(std::string_view text) {
  // Any size between these gives finite areas that are not 0.
  constexpr double least = 1e-100;
  constexpr double most = 1e100;
  const std::string_view whole = trim(text);
  PixelSize size;
  const auto [end, error] = std::from_chars(whole.begin(), whole.end(), size.length);
  size.unit = trim({end, whole.end()});
  const auto is_in_word = [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter >= 0x80;
  };
  if (error != std::errc{} || !(size.length >= least && size.length <= most) || size.unit.empty() ||
      !std::ranges::all_of(size.unit, is_in_word) || !is_utf8(size.unit)) {
    throw ArgumentError(fmt::format(
        "'{}' is not allowed; it must be a pixel's side above 0 and its unit, as in 0.65um", text));
  }
  return size;
}

std::string to_text(const PixelSize& size) { return fmt::format("{}{}", size.length, size.unit); }

MeasureColumns measure_columns(bool with_intensity, const std::optional<PixelSize>& pixel_size) {
  MeasureColumns columns{{{"centroid_x", &Measures::centroid_x, 1},
                          {"centroid_y", &Measures::centroid_y, 1},
                          {"diameter", &Measures::diameter, 1},
                          {"perimeter", &Measures::perimeter, 1},
                          {"major_axis", &Measures::major_axis, 1},
                          {"minor_axis", &Measures::minor_axis, 1},
                          {"angle", &Measures::angle}}};
  if (with_intensity) {
    columns.in_pixels.insert(columns.in_pixels.end(), {{"min", &Measures::min, 0, true},
                                                       {"max", &Measures::max, 0, true},
                                                       {"mean", &Measures::mean, 0, true}});
  }
  if (!pixel_size) return columns;

  columns.unit = pixel_size->unit;
  const auto add_scaled = [&](const MeasureColumn& column) {
    if (column.dimension == 0) return;
    const double factor = pixel_size->length * (column.dimension == 2 ? pixel_size->length : 1);
    columns.scaled.push_back(
        {column.name + "_scaled",
         [factor, value = column.value](const Measures& object) { return factor * value(object); },
         column.dimension});
  };
  add_scaled({"width", [](const Measures& object) { return object.box.width(); }, 1});
  add_scaled({"height", [](const Measures& object) { return object.box.height(); }, 1});
  add_scaled({"area", [](const Measures& object) { return object.box.area; }, 2});
  std::ranges::for_each(columns.in_pixels, add_scaled);
  return columns;
}

}  // namespace kernelscope::io

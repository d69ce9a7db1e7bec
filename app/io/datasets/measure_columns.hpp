// The columns that measure adds to those of boxes, for files and for the window alike.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernelscope/measure.hpp"

namespace kernelscope::io {

// A pixel's side in real units.
struct PixelSize {
  double length = 1;
  std::string unit = {};

  friend bool operator==(const PixelSize&, const PixelSize&) = default;
};

// Such as "0.65um". Throws an ArgumentError that says what is allowed.
PixelSize parse_pixel_size(std::string_view text);
std::string to_text(const PixelSize& size);

struct MeasureColumn {
  std::string name = {};
  std::function<double(const Measures&)> value = {};
  int dimension = 0;  // 1 for a length, and 2 for an area
  bool is_intensity = false;
};

struct MeasureColumns {
  std::vector<MeasureColumn> in_pixels = {};
  std::string unit = {};  // of the scaled ones, if there are any
  std::vector<MeasureColumn> scaled = {};
};

MeasureColumns measure_columns(bool with_intensity, const std::optional<PixelSize>& pixel_size);

}  // namespace kernelscope::io

// The sides of a pixel in real units, from an option or from a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kernelscope::io {

struct PixelSize {
  double width = 1;
  double height = 1;
  std::string unit = {};

  [[nodiscard]] bool is_square() const { return width == height; }
  friend bool operator==(const PixelSize&, const PixelSize&) = default;
};

// Such as "0.65um", "0.5x1um" or "300dpi". Throws an ArgumentError that says what is allowed.
PixelSize parse_pixel_size(std::string_view text);

// With no `digits`, it is parsed as the same size.
std::string to_text(const PixelSize& size, std::optional<int> digits = {});

// From what a file says of each side. Empty unless both are real lengths.
std::optional<PixelSize> real_pixel_size(double width, std::string_view width_unit, double height,
                                         std::string_view height_unit);

// Empty if either unit is no known length, and the two differ.
std::optional<PixelSize> in_unit(const PixelSize& size, std::string_view unit);

// To within the rounding of a file's numbers.
bool agree(const PixelSize& a, const PixelSize& b);

}  // namespace kernelscope::io

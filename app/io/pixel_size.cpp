#include "app/io/pixel_size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "app/base/text.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::io {
namespace {

struct Length {
  double nanometres;
  std::array<std::string_view, 11> spellings;  // in lower case; the first is the table's
};

// ImageJ escapes what is not ASCII as Java does, and OME may as XML does.
constexpr std::array<Length, 9> lengths{{
    {1e-3, {"pm"}},
    {0.1, {"Å", "\\u00c5", "&#197;", "angstrom"}},
    {1, {"nm", "nanometer", "nanometre"}},
    {1e3,
     {"um", "µm", "μm", "\xb5m", "\\u00b5m", "&#181;m", "&#xb5;m", "micron", "microns",
      "micrometer", "micrometre"}},
    {1e6, {"mm", "millimeter", "millimetre"}},
    {1e7, {"cm", "centimeter", "centimetre"}},
    {2.54e7, {"inch", "in", "inches"}},
    {1e9, {"m", "meter", "metre", "meters"}},
    {1e12, {"km"}},
}};

const Length* length_named(std::string_view unit) {
  const std::string name = lower_case(trim(unit));
  const auto* const found = std::ranges::find_if(
      lengths, [&](const Length& each) { return std::ranges::count(each.spellings, name) > 0; });
  return name.empty() || found == lengths.end() ? nullptr : found;
}

// Any side between these gives finite areas that are not 0.
bool is_usable(double side) { return side >= 1e-100 && side <= 1e100; }

}  // namespace

PixelSize parse_pixel_size(std::string_view text) {
  const std::string_view whole = trim(text);
  PixelSize size{0, 0};
  const char* end = std::from_chars(whole.begin(), whole.end(), size.width).ptr;
  size.height = size.width;
  if (end != whole.end() && *end == 'x') {
    const auto second = std::from_chars(end + 1, whole.end(), size.height);
    if (second.ec == std::errc{}) end = second.ptr;
  }
  size.unit = trim({end, whole.end()});
  if (lower_case(size.unit) == "dpi" || lower_case(size.unit) == "ppi")
    size = {25.4 / size.width, 25.4 / size.height, "mm"};
  const auto is_in_word = [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter >= 0x80;
  };
  if (!is_usable(size.width) || !is_usable(size.height) || size.unit.empty() ||
      !std::ranges::all_of(size.unit, is_in_word) || !is_utf8(size.unit)) {
    throw ArgumentError(
        fmt::format("'{}' is not allowed; it must be a pixel's side above 0 and its unit, as in "
                    "0.65um, 0.5x1um or 300dpi",
                    text));
  }
  return size;
}

std::string to_text(const PixelSize& size, std::optional<int> digits) {
  const auto side = [&](double length) {
    return digits ? fmt::format("{:.{}g}", length, *digits) : fmt::to_string(length);
  };
  return side(size.width) + (size.is_square() ? "" : 'x' + side(size.height)) + size.unit;
}

std::optional<PixelSize> real_pixel_size(double width, std::string_view width_unit, double height,
                                         std::string_view height_unit) {
  const Length* const across = length_named(width_unit);
  const Length* const down = length_named(height_unit);
  if (across == nullptr || down == nullptr || !is_usable(width) || !is_usable(height))
    return std::nullopt;
  return PixelSize{width, height * (down->nanometres / across->nanometres),
                   std::string(across->spellings.front())};
}

std::optional<PixelSize> in_unit(const PixelSize& size, std::string_view unit) {
  if (size.unit == unit) return size;
  const Length* const from = length_named(size.unit);
  const Length* const to = length_named(unit);
  if (from == nullptr || to == nullptr) return std::nullopt;
  return PixelSize{size.width * from->nanometres / to->nanometres,
                   size.height * from->nanometres / to->nanometres, std::string(unit)};
}

bool agree(const PixelSize& a, const PixelSize& b) {
  const auto is_near = [](double one, double other) { return std::abs(one - other) <= 1e-4 * one; };
  const std::optional<PixelSize> other = in_unit(b, a.unit);
  return other && is_near(a.width, other->width) && is_near(a.height, other->height);
}

}  // namespace kernelscope::io

#include "app/cli/arguments/values.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <optional>

#include "app/base/text.hpp"
#include "kernelscope/error.hpp"

namespace kernelscope::cli {
namespace {

template <class Number>
std::optional<Number> read_whole(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

void refuse_value(std::string_view text, std::string_view allowed) {
  throw ArgumentError(fmt::format("'{}' is not allowed; it must be {}", text, allowed));
}

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most) {
  const auto value = read_whole<std::int64_t>(text);
  if (!value || *value < least || *value > most) {
    refuse_value(text, fmt::format("a whole number from {} to {}", least, most));
  }
  return *value;
}

int parse_int(std::string_view text, int least, int most) {
  return static_cast<int>(parse_integer(text, least, most));
}

std::uint32_t parse_seed(std::string_view text) {
  return static_cast<std::uint32_t>(parse_integer(text, 0, UINT32_MAX));
}

std::optional<double> read_number(std::string_view text) {
  const auto value = read_whole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

double parse_number(std::string_view text) {
  const auto value = read_number(text);
  if (!value) refuse_value(text, "a finite number");
  return *value;
}

Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  const bool has_cross = cross != std::string_view::npos;
  const int width = read_whole<int>(text.substr(0, cross)).value_or(0);
  const int height = has_cross ? read_whole<int>(text.substr(cross + 1)).value_or(0) : 0;
  if (width < 1 || height < 1) refuse_value(text, "WxH, with a width and a height of 1 or more");
  return {width, height};
}

trace::Pixel parse_pixel(std::string_view text) {
  const std::vector<std::string> parts = split_list(text);
  if (parts.size() != 2) refuse_value(text, "X,Y");
  return {parse_int(parts[0], 0), parse_int(parts[1], 0)};
}

void check_pixel_limit(Size size, std::int64_t max_pixels) {
  if (size.pixels() <= max_pixels) return;
  throw ArgumentError(
      fmt::format("--size: {}x{} is past the limit of {} pixels; raise --max-pixels", size.width,
                  size.height, max_pixels));
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> parts;
  for (;;) {
    const std::size_t comma = text.find(',');
    parts.emplace_back(trim(text.substr(0, comma)));
    if (comma == std::string_view::npos) return parts;
    text.remove_prefix(comma + 1);
  }
}

}  // namespace kernelscope::cli

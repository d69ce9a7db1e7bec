// Options' values from text. Each function throws an ArgumentError that says what is allowed.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/trace/pixel.hpp"
#include "kernelscope/versions.hpp"

namespace kernelscope::cli {

// Decimal, even with leading zeros.
std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most);
int parse_int(std::string_view text, int least, int most = 1'000'000'000);
std::uint32_t parse_seed(std::string_view text);

// Finite. The first is empty for any other text.
std::optional<double> read_number(std::string_view text);
double parse_number(std::string_view text);

// WxH
Size parse_size(std::string_view text);

// X,Y
trace::Pixel parse_pixel(std::string_view text);

void check_pixel_limit(Size size, std::int64_t max_pixels);

// The parts between commas, without the spaces around them.
std::vector<std::string> split_list(std::string_view text);

[[noreturn]] void refuse_value(std::string_view text, std::string_view allowed);

template <class Value>
Value parse_choice(std::string_view text,
                   std::initializer_list<std::pair<std::string_view, Value>> choices) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
    names.append(names.empty() ? "one of " : ", ").append(name);
  }
  refuse_value(text, names);
}

}  // namespace kernelscope::cli

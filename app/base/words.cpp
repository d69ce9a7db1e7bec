#include "app/base/words.hpp"

#include <fmt/format.h>

#include <cctype>

namespace kernelscope {

std::string time_text(double microseconds, const char* their_unit) {
  const auto in = [](double value, const char* unit) {
    return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : (value < 99.95 ? 1 : 0), unit);
  };
  if (microseconds < 999.5) return in(microseconds, their_unit);
  return microseconds < 999'500 ? in(microseconds / 1e3, "ms") : in(microseconds / 1e6, "s");
}

std::string count_text(std::int64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string counted_text(std::int64_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count_text(count), thing, count == 1 ? "" : "s");
}

std::string capitalised(std::string_view word) {
  std::string result(word);
  if (!result.empty())
    result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(result[0])));
  return result;
}

}  // namespace kernelscope

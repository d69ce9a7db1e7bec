#include "app/chain/pixels.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "app/io/image.hpp"

namespace kernelscope {
namespace {

bool agrees(double got, double wanted, Tolerance tolerance) {
  if (!std::isfinite(got) || !std::isfinite(wanted)) {
    return got == wanted || (std::isnan(got) && std::isnan(wanted));
  }
  return std::abs(got - wanted) <= tolerance.absolute + tolerance.relative * std::abs(wanted);
}

}  // namespace

double channel_at(const AnyView& image, int x, int y, int channel) {
  const int column = x * channel_count(image.channels) + channel;
  return detail::Numbers(image)(0, column, y);
}

std::string pixel_text(const AnyView& image, int x, int y, std::string_view between) {
  std::string text;
  for (int channel = 0; channel < channel_count(image.channels); ++channel) {
    const double value = channel_at(image, x, y, channel);
    if (channel > 0) text += between;
    text += image.sample == Sample::f64 ? fmt::format("{:.10g}", value)
            : is_real(image.sample)     ? fmt::to_string(static_cast<float>(value))
                                        : fmt::to_string(static_cast<std::int64_t>(value));
  }
  return text;
}

void for_each_wrong_pixel(const AnyView& actual, const AnyView& expected, Tolerance tolerance,
                          const std::function<void(int x, int y)>& visit) {
  if (actual.size != expected.size || actual.pixel_bytes() != expected.pixel_bytes()) {
    throw ArgumentError("images of different sizes or types cannot be compared");
  }
  const std::size_t bytes = expected.pixel_bytes();
  const auto is_right = [&](int x, int y) {
    if (!is_real(expected.sample))
      return std::memcmp(actual.row(y) + x * bytes, expected.row(y) + x * bytes, bytes) == 0;
    for (int channel = 0; channel < channel_count(expected.channels); ++channel) {
      if (!agrees(channel_at(actual, x, y, channel), channel_at(expected, x, y, channel),
                  tolerance))
        return false;
    }
    return true;
  };
  for (int y = 0; y < expected.size.height; ++y) {
    if (std::memcmp(actual.row(y), expected.row(y), expected.row_bytes()) == 0) continue;
    for (int x = 0; x < expected.size.width; ++x) {
      if (!is_right(x, y)) visit(x, y);
    }
  }
}

}  // namespace kernelscope

#include "app/chain/pixels.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "app/io/image.hpp"

namespace kernelscope {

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

void for_each_unequal_pixel(const AnyView& actual, const AnyView& expected, Tolerance tolerance,
                            const std::function<void(const PixelError&)>& visit) {
  const int channels = channel_count(expected.channels);
  if (actual.size != expected.size || channel_count(actual.channels) != channels)
    throw ArgumentError("images of different sizes or types cannot be compared");
  for (int y = 0; y < expected.size.height; ++y) {
    if (actual.sample == expected.sample &&
        std::memcmp(actual.row(y), expected.row(y), expected.row_bytes()) == 0)
      continue;
    for (int x = 0; x < expected.size.width; ++x) {
      PixelError pixel{x, y};
      for (int channel = 0; channel < channels; ++channel) {
        const double got = channel_at(actual, x, y, channel);
        double wanted = channel_at(expected, x, y, channel);
        // No float can come nearer to a double than that.
        if (actual.sample == Sample::f32) wanted = static_cast<float>(wanted);
        if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
        const bool is_finite = std::isfinite(got) && std::isfinite(wanted);
        const double error = is_finite ? std::abs(got - wanted) : HUGE_VAL;
        pixel.error = std::max(pixel.error, error);
        pixel.is_wrong |=
            !is_finite || error > tolerance.absolute + tolerance.relative * std::abs(wanted);
      }
      if (pixel.error > 0) visit(pixel);
    }
  }
}

}  // namespace kernelscope

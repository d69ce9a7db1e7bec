#include "app/live/depiction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/chain/pixels.hpp"

namespace kernelscope::live {
namespace {

Plot plot_of(const AnyView& array) {
  const int length = array.size.width;
  Plot plot{.items_per_point = (length - 1) / Plot::most_points + 1};
  for (int channel = 0; channel < channel_count(array.channels); ++channel) {
    std::vector<double>& curve = plot.curves.emplace_back((length - 1) / plot.items_per_point + 1);
    for (int index = 0; index < length; ++index) {
      const double value = channel_at(array, index, 0, channel);
      double& point = curve[index / plot.items_per_point];
      if (std::isfinite(value) && std::abs(value) > std::abs(point)) point = value;
    }
  }
  return plot;
}

// A fourth channel is not shown, and so has no say in the levels.
template <class Value>
Depiction stretched(const AnyView& image) {
  const int channels = channel_count(image.channels);
  const int shown = std::min(channels, 3);
  const auto for_each_value = [&](auto visit) {
    for (int y = 0; y < image.size.height; ++y) {
      const Value* pixel = image.view<const Value, Memory::host>().row(y);
      for (int x = 0; x < image.size.width; ++x, pixel += channels) {
        for (int i = 0; i < shown; ++i) visit(static_cast<double>(pixel[i]), x * shown + i, y);
      }
    }
  };
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Levels levels{infinity, -infinity};
  for_each_value([&](double value, int /*column*/, int /*y*/) {
    if (std::isfinite(value))
      levels = {std::min(levels.black, value), std::max(levels.white, value)};
  });
  if (levels.black > levels.white) levels = {};

  AnyView shape(image.size);
  if (shown == 3) shape.channels = Channels::rgb;
  const auto room = std::make_shared<AnyImage>();
  const AnyView& picture = room->reshape(shape);
  const double scale = levels.white > levels.black ? 255 / (levels.white - levels.black) : 0;
  for_each_value([&](double value, int column, int y) {
    const double level = (value - levels.black) * scale + 0.5;
    picture.row(y)[column] = level > 0 ? static_cast<std::uint8_t>(std::min(level, 255.0)) : 0;
  });
  return {.picture = make_layer(picture, room), .levels = levels};
}

}  // namespace

Depiction depict(const Layer& output, bool is_array) {
  if (is_array) return {.plot = plot_of(*output)};
  if (output->sample == Sample::u8) return {.picture = output};
  return detail::visit_sample(
      output->sample, [&]<class Value>(Value /*type*/) { return stretched<Value>(*output); });
}

}  // namespace kernelscope::live

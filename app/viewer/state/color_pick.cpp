#include "app/viewer/state/color_pick.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "app/chain/pixels.hpp"
#include "gpu/color/job.hpp"

namespace kernelscope::viewer {
namespace {

using detail::color::Hsv;
using detail::color::hues;

// Each channel's median nearby, which a speck or a glint does not move.
Hsv color_around(const AnyView& picture, int x, int y) {
  std::array<int, 3> medians{};
  for (int channel = 0; channel < 3; ++channel) {
    std::array<double, 9> near{};
    for (int i = 0; i < 9; ++i) {
      near.at(i) = channel_at(picture, std::clamp(x + i % 3 - 1, 0, picture.size.width - 1),
                              std::clamp(y + i / 3 - 1, 0, picture.size.height - 1),
                              picture.channels == Channels::gray ? 0 : channel);
    }
    std::ranges::sort(near);
    medians.at(channel) = static_cast<int>(near[4]);
  }
  return Hsv::of(medians[0], medians[1], medians[2]);
}

struct Arc {
  int low;
  int length;  // from there to its other end

  // The shorter of the two arcs that hold both.
  [[nodiscard]] Arc with(Arc other) const {
    const auto through = [](Arc from, Arc to) {
      return Arc{from.low, std::max(from.length, (to.low - from.low + hues) % hues + to.length)};
    };
    return std::ranges::min(through(*this, other), through(other, *this), {}, &Arc::length);
  }
};

}  // namespace

void pick_color(Values& ranges, const AnyView& picture, int x, int y, bool widens) {
  const Hsv color = color_around(picture, x, y);
  // Near gray or black a hue is mostly noise, and the value is what tells things apart.
  const bool has_hue = color.saturation >= 40 && color.value >= 30;
  constexpr int hue_reach = 8;
  Arc arc = has_hue ? Arc{(color.hue - hue_reach + hues) % hues, 2 * hue_reach} : Arc{0, hues - 1};
  if (widens) {
    const auto low = static_cast<int>(ranges["hue_low"]);
    arc = arc.with({low, (static_cast<int>(ranges["hue_high"]) - low + hues) % hues});
  }
  if (arc.length >= hues - 1) arc = {0, hues - 1};
  ranges.set("hue_low", arc.low).set("hue_high", (arc.low + arc.length) % hues);

  const auto take = [&](const std::string& name, double low, double high) {
    if (widens) low = std::min(low, ranges[name + "_low"]);
    if (widens) high = std::max(high, ranges[name + "_high"]);
    ranges.set(name + "_low", std::max(low, 0.0)).set(name + "_high", std::min(high, 255.0));
  };
  // Shade and shine move these two far on one object.
  const int reach = has_hue ? 80 : 40;
  const auto below = [&](int own) {
    return has_hue ? std::max(own - reach, own / 2) : own - reach;
  };
  take("saturation", below(color.saturation), color.value >= 30 ? color.saturation + reach : 255);
  take("value", below(color.value), color.value + reach);
}

}  // namespace kernelscope::viewer

// What every version of color is given, and a pixel's hue, saturation and value.
#pragma once

#include <algorithm>

#include "gpu/runtime/rung.hpp"
#include "kernelscope/color.hpp"

namespace kernelscope::detail::color {

constexpr int hues = 180;
// OpenCV divides by multiplying with these over the divisor, rounded, and shifting back.
constexpr int shift = 12;
constexpr int saturation_scale = 255 << shift;
constexpr int hue_scale = hues / 6 << shift;

struct Hsv {
  // A float's quotient is never near enough to a half to be rounded the wrong way. A divisor of 0
  // counts as 1, by arithmetic: a compiler will not make vectors of a division behind a branch.
  KERNELSCOPE_HOST_DEVICE static int factor(int scale, int divisor) {
    const int above_zero = divisor - ((divisor - 1) >> 31);
    return static_cast<int>(static_cast<float>(2 * scale + divisor) /
                            static_cast<float>(2 * above_zero));
  }

  KERNELSCOPE_HOST_DEVICE static int scaled(int value, int scale, int divisor) {
    return (value * factor(scale, divisor) + (1 << (shift - 1))) >> shift;
  }

  KERNELSCOPE_HOST_DEVICE static Hsv of(int red, int green, int blue) {
    const int value = std::max({red, green, blue});
    const int spread = value - std::min({red, green, blue});
    const int turn = value == red     ? green - blue
                     : value == green ? blue - red + 2 * spread
                                      : red - green + 4 * spread;
    const int hue = scaled(turn, hue_scale, spread);
    return {hue < 0 ? hue + hues : hue, scaled(spread, saturation_scale, value), value};
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool lies_in(const ColorParams& ranges) const {
    const auto ends_met = [](int own, ColorParams::Range range) {
      return static_cast<int>(own >= range.low) + static_cast<int>(own <= range.high);
    };
    // A hue can meet only one end of a range that wraps.
    return ends_met(hue, ranges.hue) + ends_met(saturation, ranges.saturation) +
               ends_met(value, ranges.value) ==
           (ranges.hue.low > ranges.hue.high ? 5 : 6);
  }

  int hue;
  int saturation;
  int value;
};

struct Job {
  static Job of(const Call& call);

  Plane<const u8> picture;  // its width counts pixels, not samples
  int channels;             // 1, 3 or 4
  bool blue_first;
  Plane<u8> mask;
  ColorParams ranges;

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 mask_at(int x, int y) const {
    const u8* const pixel = &picture(x * channels, y);
    const int step = channels > 1 ? 1 : 0;
    const int red = blue_first ? 2 : 0;
    return Hsv::of(pixel[red], pixel[step], pixel[2 * step - red]).lies_in(ranges) ? 255 : 0;
  }
};

}  // namespace kernelscope::detail::color

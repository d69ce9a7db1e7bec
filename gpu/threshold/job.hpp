// What every version of threshold is given.
#pragma once

#include "gpu/levels/rule.hpp"
#include "gpu/runtime/call.hpp"
#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::threshold {

constexpr int max_radius = 127;
constexpr double li_word = -no_number;

// Whether such pixels have a level that is found, and the adaptive one. Others are only cut at a
// given level.
template <class Pixel>
constexpr bool has_levels = std::is_same_v<Pixel, u8> || std::is_same_v<Pixel, u16>;

template <class Pixel>
struct JobOf {
  // A level may lie below every value of a whole type.
  using Level = std::conditional_t<std::is_floating_point_v<Pixel>, Pixel,
                                   std::conditional_t<sizeof(Pixel) <= 2, int, std::int64_t>>;
  // Twice the sum of a window.
  using Sum = std::conditional_t<sizeof(Pixel) == 1, int, std::int64_t>;

  static JobOf of(const Call& call);

  Plane<const Pixel> gray;
  Plane<u8> mask;
  Level level;  // a pixel is above this exactly if it is above the level that was asked for
  bool finds_level;
  levels::Rule rule;
  bool invert;
  int radius;  // of the adaptive window, or 0 for one level
  int offset;
  int* used_level;     // the version writes one for each image
  const int* offsets;  // as in Call

  // What it reports unless it finds the level.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int given_level() const {
    return has_levels<Pixel> ? static_cast<int>(level) : 0;
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int offset_of(int image) const {
    return sizeof(Pixel) > 1 && offsets != nullptr ? offsets[image] : offset;
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 mask_of(bool above) const {
    return above != invert ? 255 : 0;
  }

  // NaN is background, inverted or not.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 cut(Pixel value, Level at) const {
    if constexpr (std::is_floating_point_v<Pixel>) {
      return (invert ? value <= at : value > at) ? 255 : 0;
    } else {
      return mask_of(value > at);
    }
  }

  // value + offset > round(sum / area), with no division.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool is_above_mean(int value_and_offset,
                                                           Sum window_sum) const {
    const int area = (2 * radius + 1) * (2 * radius + 1);
    return 2 * window_sum + area < Sum{2} * area * value_and_offset;
  }

  // Once `used_level` holds a level that was found.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 cut_at_level(int x, int y) const {
    return cut(gray(x, y), finds_level ? static_cast<Level>(*used_level) : level);
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE u8 cut_at_mean(int x, int y) const {
    const int value = static_cast<int>(+gray(x, y));
    Sum sum = 0;
    for (int j = -radius; j <= radius; ++j) {
      for (int i = -radius; i <= radius; ++i) {
        sum += static_cast<Sum>(gray(repeat(x + i, gray.width), repeat(y + j, gray.height)));
      }
    }
    return mask_of(is_above_mean(value + offset_of(0), sum));
  }
};

using Job = JobOf<u8>;

// Calls visit(job) with the job of the input's own type.
template <class Visit>
void with_job(const Call& call, Visit visit) {
  const auto visit_if = [&]<class... Pixel>(Pixel... /*types*/) {
    ((call.input.sample == sample_of<Pixel>() ? visit(JobOf<Pixel>::of(call)) : void()), ...);
  };
  visit_if(u8{}, u16{}, std::int8_t{}, std::int16_t{}, u32{}, std::int32_t{}, float{}, double{});
}

}  // namespace kernelscope::detail::threshold

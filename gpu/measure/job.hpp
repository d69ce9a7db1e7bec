// What every version of measure is given.
#pragma once

#include <algorithm>

#include "gpu/tables/job.hpp"
#include "kernelscope/measure.hpp"

namespace kernelscope::detail::measure {

// Calls add(total, part) for each sum that is a total.
template <class Whole, class Add>
KERNELSCOPE_HOST_DEVICE void each_total(Whole& whole, const Sums& part, Add add) {
  add(whole.x, part.x);
  add(whole.y, part.y);
  add(whole.xx, part.xx);
  add(whole.yy, part.yy);
  add(whole.xy, part.xy);
  add(whole.sides, part.sides);
  add(whole.corners, part.corners);
  add(whole.intensity, part.intensity);
  add(whole.squares, part.squares);
}

// For sums that hold no pixel yet.
constexpr Sums no_sums{.min = UINT32_MAX};

inline void add(Sums& whole, const Sums& part) {
  each_total(whole, part, [](std::uint64_t& total, std::uint64_t more) { total += more; });
  whole.min = std::min(whole.min, part.min);
  whole.max = std::max(whole.max, part.max);
}

struct Job : tables::Job {
  static Job of(const Call& call);

  Integers intensity;  // of 8 or 16 bits; there may be none
  Sums* sums;          // beside each box

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool has_object(int x, int y) const {
    return ids.plane.contains(x, y) && is_object(ids(x, y));
  }

  // The definition: what one pixel adds to its object.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Sums sums_of_pixel(int x, int y) const {
    const u32 id = ids(x, y);
    const auto differs = [&](int i, int j) -> u64 {
      return ids.plane.contains(x + i, y + j) && ids(x + i, y + j) == id ? 0 : 1;
    };
    const u64 column = x;
    const u64 row = y;
    const u32 value = intensity.bytes != 0 ? intensity(x, y) : 0;
    return {.x = column,
            .y = row,
            .xx = column * column,
            .yy = row * row,
            .xy = column * row,
            .sides = differs(-1, 0) + differs(1, 0) + differs(0, -1) + differs(0, 1),
            .corners = differs(-1, -1) + differs(1, -1) + differs(-1, 1) + differs(1, 1),
            .intensity = value,
            .min = value,
            .max = value,
            .squares = u64{value} * value};
  }
};

}  // namespace kernelscope::detail::measure

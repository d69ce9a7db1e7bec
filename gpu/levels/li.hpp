// Li's level: the split of the histogram that its own two means lead back to.
#pragma once

#include <cmath>
#include <cstring>

#include "gpu/levels/splits.hpp"

namespace kernelscope::detail::levels {

// Of a number of 1 or more. A library's logarithm may round in another way on a GPU than on a CPU.
KERNELSCOPE_HOST_DEVICE inline double logarithm(double value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof bits);
  constexpr u64 root_of_half = 0x3fe6a09e667f3bcd;
  const u64 twos = (bits - root_of_half) >> 52;
  bits -= twos << 52;
  memcpy(&value, &bits, sizeof bits);
  // What is left lies within a factor of the root of 2 from 1, where this series soon ends.
  const double z = (value - 1) / (value + 1);
  double series = 0;
  for (int odd = 21; odd > 0; odd -= 2) series = fma(series, z * z, 2.0 / odd);
  return fma(series, z, rounded_product(static_cast<double>(twos), 0.6931471805599453));
}

// All that the iteration needs to know of one image. It counts values from the least.
struct LiSteps {
  static constexpr double stop = -1;

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double sum_of(Totals some) const {
    return static_cast<double>(some.sum - some.pixels * least);
  }
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double mean_of(Totals some) const {
    return sum_of(some) / static_cast<double>(some.pixels);
  }

  // Where a split with this dark class leads.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE double after(Totals dark) const {
    if (dark.sum == dark.pixels * least || dark.pixels == all.pixels) return stop;
    const Totals light = all - dark;
    // The ratio of the two means, which need not wait for them.
    const double ratio = sum_of(light) * static_cast<double>(dark.pixels) /
                         (sum_of(dark) * static_cast<double>(light.pixels));
    return (mean_of(light) - mean_of(dark)) / logarithm(ratio);
  }

  // `step_at(level)` is after() of the pixels up to that level.
  template <class StepAt>
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE int level(const StepAt& step_at) const {
    const auto level_of = [&](double above_least) { return least + static_cast<int>(above_least); };
    double now = start;
    while (true) {
      const double next = step_at(level_of(now));
      if (next == stop) return level_of(now);
      if (fabs(next - now) <= 0.5) return level_of(next);
      now = next;
    }
  }

  Totals all;
  int least;
  double start = mean_of(all);
};

inline int li_threshold(std::span<const u32> histogram) {
  while (histogram.back() == 0) histogram = histogram.first(histogram.size() - 1);
  int least = 0;
  while (histogram[least] == 0) ++least;
  // The level moves little, so the dark class follows it from where it was.
  Totals dark{};
  int end = least;
  const auto totals_at = [&](int level) {
    return Totals{histogram[level], u64{histogram[level]} * level};
  };
  const auto up_to = [&](int level) {
    for (; end <= level; ++end) dark = dark + totals_at(end);
    while (end > level + 1) dark = dark - totals_at(--end);
    return dark;
  };
  const LiSteps steps{up_to(static_cast<int>(histogram.size()) - 1), least};
  return steps.level([&](int level) { return steps.after(up_to(level)); });
}

}  // namespace kernelscope::detail::levels

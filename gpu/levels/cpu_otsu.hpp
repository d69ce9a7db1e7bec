// Otsu's level on the CPU's threads, for threshold and for label.
#pragma once

#include <array>

#include "gpu/cpu/row_shares.hpp"
#include "gpu/levels/otsu.hpp"

namespace kernelscope::detail::levels {

template <class Pixel>
using Histogram = std::array<u32, levels_of<Pixel>>;

inline void count_levels(Plane<const u8> gray, cpu::Share share, Histogram<u8>& total) {
  // Neighbours are often equal, and increments of one counter would wait for each other.
  constexpr int ways = 4;
  std::array<Histogram<u8>, ways> counts{};
  for (int y = share.top; y < share.bottom; ++y) {
    const u8* row = gray.row(y);
    int x = 0;
    for (; x + ways <= gray.width; x += ways) {
      for (int way = 0; way < ways; ++way) ++counts[way][row[x + way]];
    }
    for (; x < gray.width; ++x) ++counts[0][row[x]];
  }
  for (int way = 1; way < ways; ++way) {
    for (int value = 0; value < gray_levels; ++value) counts[0][value] += counts[way][value];
  }
  total = counts[0];
}

inline void count_levels(Plane<const u16> gray, cpu::Share share, Histogram<u16>& total) {
  total.fill(0);
  for (int y = share.top; y < share.bottom; ++y) {
    for (const u16 value : std::span(gray.row(y), gray.width)) ++total[value];
  }
}

template <class Pixel>
class ShareOtsu {
 public:
  explicit ShareOtsu(Arena& arena)
      : histograms_(arena.take<Histogram<Pixel>>(cpu::most_shares(arena.image))) {}

  // Every share calls it and works out the same level, which is quicker than waiting for one.
  [[nodiscard]] int level(Plane<const Pixel> gray, cpu::Share share) const {
    count_levels(gray, share, histograms_[share.index]);
    cpu::wait_for_all_shares();
    // Each adds up a part of the levels, in the first share's histogram.
    const int first = levels_of<Pixel> * share.index / share.count;
    const int end = levels_of<Pixel> * (share.index + 1) / share.count;
    for (int other = 1; other < share.count; ++other) {
      for (int value = first; value < end; ++value)
        histograms_[0][value] += histograms_[other][value];
    }
    cpu::wait_for_all_shares();
    return otsu_threshold(histograms_[0]);
  }

 private:
  Histogram<Pixel>* histograms_;
};

}  // namespace kernelscope::detail::levels

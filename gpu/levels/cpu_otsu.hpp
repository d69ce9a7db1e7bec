// Otsu's level on the CPU's threads, for threshold and for label.
#pragma once

#include <array>

#include "gpu/cpu/bands.hpp"
#include "gpu/levels/otsu.hpp"

namespace kernelscope::detail::levels {

using Histogram = std::array<u32, gray_levels>;

inline Histogram histogram_of(Plane<const u8> gray, cpu::Band band) {
  // Neighbours are often equal, and increments of one counter would wait for each other.
  constexpr int ways = 4;
  std::array<Histogram, ways> counts{};
  for (int y = band.top; y < band.bottom; ++y) {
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
  return counts[0];
}

class BandOtsu {
 public:
  explicit BandOtsu(Arena& arena)
      : histograms_(arena.take<Histogram>(cpu::most_bands(arena.image))) {}

  // Every band calls it and works out the same level, which is quicker than waiting for one.
  [[nodiscard]] int level(Plane<const u8> gray, cpu::Band band) const {
    histograms_[band.index] = histogram_of(gray, band);
    cpu::wait_for_all_bands();
    Histogram total{};
    for (int other = 0; other < band.count; ++other) {
      for (int value = 0; value < gray_levels; ++value) total[value] += histograms_[other][value];
    }
    return otsu_threshold(total.data());
  }

 private:
  Histogram* histograms_;
};

}  // namespace kernelscope::detail::levels

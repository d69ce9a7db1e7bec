// Otsu's or Li's level on the CPU's threads, for threshold and for label.
#pragma once

#include "gpu/cpu/row_shares.hpp"
#include "gpu/levels/rule.hpp"

namespace kernelscope::detail::levels {

template <class Pixel>
class ShareOtsu {
 public:
  explicit ShareOtsu(Arena& arena)
      : counts_(arena.take<u32>(spacing * most_histograms(arena.image))) {}

  // Every share calls it and works out the same level, which is quicker than waiting for one.
  [[nodiscard]] int level(Plane<const Pixel> gray, cpu::Share share, const Rule& rule = {}) const {
    const bool has_room = ways * share.count <= most_histograms({gray.width, gray.height});
    const int each = has_room ? ways : 1;
    u32* const own = counts_ + spacing * each * share.index;
    std::fill_n(own, spacing * each, 0);
    has_room ? count<spacing>(gray, share, own) : count<0>(gray, share, own);
    wait_for_team();
    // Each adds up a part of the levels, in the first histogram.
    const int first = levels_of<Pixel> * share.index / share.count;
    const int end = levels_of<Pixel> * (share.index + 1) / share.count;
    for (int other = 1; other < each * share.count; ++other) {
      cpu::vector_for(first, end, [total = counts_, more = counts_ + spacing * other](int value) {
        total[value] += more[value];
      });
    }
    wait_for_team();
    return rule.level_of(std::span<const u32>(counts_, levels_of<Pixel>));
  }

 private:
  // Neighbours are often equal, and increments of one counter would wait for each other. So a
  // share counts in four histograms by turns, unless it has too few pixels to repay clearing them.
  static constexpr int ways = 4;
  // A cache line more, so that one level's counters do not compete for one set of the cache.
  static constexpr std::size_t spacing = levels_of<Pixel> + 16;

  static int most_histograms(Size image) {
    return cpu::most_shares(image) * (sizeof(Pixel) == 1 ? ways : 1);
  }

  template <std::size_t apart>
  static void count(Plane<const Pixel> gray, cpu::Share share, u32* counts) {
    for (int y = share.top; y < share.bottom; ++y) {
      const Pixel* row = gray.row(y);
      int x = 0;
      for (; x + ways <= gray.width; x += ways) {
        for (int way = 0; way < ways; ++way) ++counts[apart * way + row[x + way]];
      }
      for (; x < gray.width; ++x) ++counts[row[x]];
    }
  }

  u32* counts_;
};

}  // namespace kernelscope::detail::levels

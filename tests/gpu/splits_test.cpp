// The margins within which the GPU leaves Otsu's choice at 16 bits to OpenCV's order of sums.
#include "gpu/levels/splits.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace kernelscope::detail::levels {
namespace {

// Two hills of any place, width and weight, on every level or on evenly spaced ones.
std::vector<u32> random_histogram(std::mt19937& random) {
  const auto between = [&](double least, double most) {
    return least * std::pow(most / least, std::generate_canonical<double, 53>(random));
  };
  std::vector<u32> histogram(levels_of<u16>);
  const int spacing = std::array{1, 1, 16, 257}.at(random() % 4);
  const double top = between(2000, 65535);
  for (int hill = 0; hill < 2; ++hill) {
    const double middle = between(top / 8, top);
    const double width = between(top / 30, top / 4);
    const double height = between(1e4, 1e8) * spacing / width;
    for (int level = 0; level <= top; level += spacing) {
      const double distance = (level - middle) / width;
      histogram[level] += static_cast<u32>(height * std::exp(-distance * distance) * between(1, 2));
    }
  }
  return histogram;
}

struct Scored {
  DeepSplits image{};
  std::vector<Split> splits;
  std::vector<double> in_order;  // the variance of each, as OpenCV has it
};

Scored score_both_ways(const std::vector<u32>& histogram) {
  Scored scored;
  DeepSplits& image = scored.image;
  for (int level = 0; level < levels_of<u16>; ++level) {
    if (histogram[level] == 0) continue;
    image.all = {image.all.pixels + histogram[level],
                 image.all.sum + u64{histogram[level]} * level};
    image.highest = level;
    scored.splits.push_back({level, image.all});
  }
  scored.splits.pop_back();
  image.per_pixel = 1 / static_cast<double>(image.all.pixels);
  const double mean = rounded_product(static_cast<double>(image.all.sum), image.per_pixel);
  DarkClass dark{};
  int level = 0;
  for (const Split& split : scored.splits) {
    if (is_tiny(split.dark.pixels, image.per_pixel)) image.passed_over = split.dark.sum;
    for (; level <= split.level; ++level) {
      const double before = dark.mean;
      dark.add(level, rounded_product(histogram[level], image.per_pixel));
      if (histogram[level] == 0 && dark.splits_the_image() && dark.mean != before)
        ADD_FAILURE() << "at empty level " << level;
    }
    scored.in_order.push_back(dark.variance_between(mean));
  }
  return scored;
}

TEST(DeepSplits, MarginsHoldEveryRoundingErrorAndSeldomLeaveARival) {
  std::mt19937 random(1);
  constexpr int histograms = 100;
  int in_doubt = 0;
  for (int turn = 0; turn < histograms; ++turn) {
    const std::vector<u32> histogram = random_histogram(random);
    const Scored scored = score_both_ways(histogram);
    const DeepSplits& image = scored.image;
    const auto best = std::ranges::max_element(
        scored.splits, {}, [&](const Split& split) { return image.score(split); });
    const double own_error = scored.in_order[best - scored.splits.begin()] - image.score(*best);
    bool has_rival = image.has_tiny_class(*best);
    for (std::size_t i = 0; i < scored.splits.size(); ++i) {
      const Split& other = scored.splits[i];
      const double gain = scored.in_order[i] - image.score(other) - own_error;
      ASSERT_LT(gain, std::min(image.margin(), image.margin_between(*best, other)))
          << "histogram " << turn << ", level " << other.level;
      has_rival |= image.is_rival(*best, other);
    }
    in_doubt += static_cast<int>(has_rival);
    EXPECT_TRUE(has_rival || otsu_threshold(histogram) == best->level) << "histogram " << turn;
  }
  EXPECT_LE(in_doubt, histograms / 20);
}

}  // namespace
}  // namespace kernelscope::detail::levels

// Li's level and the least level, against their definitions.
#include "gpu/levels/li.hpp"

#include <algorithm>
#include <cmath>

#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

constexpr double li = -no_number;

// Pixel by pixel, with the library's logarithm.
int by_definition(std::vector<double> values) {
  const double least = std::ranges::min(values);
  for (double& value : values) value -= least;
  const auto mean_within = [&](double above, double up_to) {
    double sum = 0;
    double count = 0;
    for (const double value : values) {
      if (value <= above || value > up_to) continue;
      sum += value;
      ++count;
    }
    return sum / count;
  };
  double level = mean_within(-1, INFINITY);
  for (double before = -1; std::abs(level - before) > 0.5;) {
    before = level;
    const double dark = mean_within(-1, level);
    if (dark == 0) break;
    const double light = mean_within(level, INFINITY);
    level = (dark - light) / (std::log(dark) - std::log(light));
  }
  return static_cast<int>(least + level);
}

class LiVersion : public EveryVersion {};
INSTANTIATE(LiVersion, version.operation == Operation::threshold);

TEST_P(LiVersion, FollowsTheDefinitionAtBothDepths) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    const int bytes = 1 + static_cast<int>(seed % 2);
    const std::uint32_t most = bytes == 1 ? 255 : 65535 >> seed / 2 % 7;
    const std::uint32_t floor = scramble(seed, 0, 0) % (most / 2);
    std::vector<double> values;
    const Pixels gray = paint(
        {91, 23},
        [&](int x, int y) {
          const std::uint32_t span =
              (most - floor) / (scramble(x, y, seed) % (2 + seed) == 0 ? 1 : 9);
          return static_cast<std::uint32_t>(
              values.emplace_back(floor + (seed < 38 ? scramble(y, x, seed) % span : 0)));
        },
        bytes);
    Variant variant{.values = {{"level", li}}, .sample = bytes == 1 ? Sample::u8 : Sample::u16};
    const int level = by_definition(values);
    ASSERT_EQ(answer(gray, variant).findings.figures.at(0), level) << seed;
    variant.values.emplace_back("least_level", level + (seed % 4 < 2 ? 3.5 : -1));
    if (level > 0) {
      ASSERT_EQ(answer(gray, variant).findings.figures.at(0), level + (seed % 4 < 2 ? 3 : 0))
          << seed;
    }
  }
}

TEST(Li, ItsLogarithmIsTheLibrarysToRounding) {
  for (int step = 1; step < 3000; ++step) {
    const double value = std::pow(1.00001, step * step);
    EXPECT_NEAR(detail::levels::logarithm(value), std::log(value), 1e-15 * std::log(value));
  }
}

}  // namespace
}  // namespace kernelscope::test

// Watershed's answers that are known without running any version, and its definition word for word.
#include "kernelscope/watershed.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "gpu/watershed/rules.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

// It shares no code with the library, and takes time in the square of the image's size.
class Definition {
 public:
  Definition(const Pixels& mask, double tolerance)
      : size_(mask.size), squares_(size_.pixels()), groups_(size_.pixels()) {
    for (int pixel = 0; pixel < size_.pixels(); ++pixel) measure(mask, pixel);
    std::vector<std::array<int, 2>> pairs;  // the lower pixel first
    std::vector<int> links(groups_.size());
    for (int pixel = 0; pixel < size_.pixels(); ++pixel) {
      links[pixel] = pixel;
      for (int cell = 0; cell < 9 && squares_[pixel] != 0; ++cell) {
        const int x = pixel % size_.width + cell % 3 - 1;
        const int y = pixel / size_.width + cell / 3 - 1;
        const int other = y * size_.width + x;
        if (x < 0 || x >= size_.width || y < 0 || y >= size_.height ||
            height(other) <= height(pixel))
          continue;
        pairs.push_back({pixel, other});
        if (height(other) > height(links[pixel])) links[pixel] = other;
      }
    }
    std::iota(groups_.begin(), groups_.end(), 0);
    for (int& peak : groups_) {
      while (links[peak] != peak) peak = links[peak];
    }
    std::ranges::sort(pairs, std::greater(),
                      [&](auto pair) { return std::pair(height(pair[0]), height(pair[1])); });
    for (const auto& [lower, other] : pairs) {
      const auto [low, high] = std::ranges::minmax({groups_[lower], groups_[other]}, {},
                                                   [&](int peak) { return height(peak); });
      if (low != high && std::sqrt(squares_[low]) - std::sqrt(squares_[lower]) <= tolerance)
        std::ranges::replace(groups_, low, high);
    }
  }

  [[nodiscard]] Pixels labels() const {
    std::map<int, std::uint32_t> numbers;
    return paint(
        size_,
        [&](int x, int y) {
          const int pixel = y * size_.width + x;
          return squares_[pixel] == 0
                     ? 0
                     : numbers.emplace(groups_[pixel], numbers.size() + 1).first->second;
        },
        4);
  }

 private:
  void measure(const Pixels& mask, int pixel) {
    int& least = squares_[pixel] = INT32_MAX;
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        const int across = x - pixel % size_.width;
        const int down = y - pixel / size_.width;
        if (mask.bytes[y * size_.width + x] == 0)
          least = std::min(least, across * across + down * down);
      }
    }
  }

  [[nodiscard]] std::pair<int, int> height(int pixel) const { return {squares_[pixel], -pixel}; }

  Size size_;
  std::vector<int> squares_;
  std::vector<int> groups_;  // each pixel's group, by its highest peak
};

class WatershedVersion : public EveryVersion {
 protected:
  static Case part(const Pixels& mask, double tolerance) {
    return answer(mask, {{{"tolerance", tolerance}}});
  }
  static std::uint32_t count(const Pixels& mask, double tolerance) {
    return part(mask, tolerance).findings.figures.at(0);
  }

  static void expect_definition(const Pixels& mask, double tolerance) {
    ASSERT_EQ(part(mask, tolerance).output.bytes, Definition(mask, tolerance).labels().bytes)
        << "at tolerance " << tolerance;
  }

  // Squares of 9 with peaks of 5, in a row, and between them necks one pixel high.
  static Pixels beads(int length) {
    return paint({10 * length + 1, 11}, [&](int x, int y) {
      return x > 0 && x < 10 * length && y % 10 != 0 && (x % 10 != 0 || y == 5);
    });
  }
};
INSTANTIATE(WatershedVersion, version.operation == Operation::watershed);

TEST_P(WatershedVersion, JoinsAtADepthThatEqualsTheTolerance) {
  // A neck's pixel is 1 from the background, so the depth is 4.
  EXPECT_EQ(count(beads(3), 4), 1);
  EXPECT_EQ(count(beads(3), std::nextafter(4, 0)), 3);
}

TEST_P(WatershedVersion, TakesAMaskWithNoBackgroundAsOneObject) {
  const Case whole = part(paint({70, 37}, [](int, int) { return 1; }), 0);
  EXPECT_EQ(whole.output.bytes, paint({70, 37}, [](int, int) { return 1; }, 4).bytes);
  EXPECT_EQ(count(Pixels({70, 37}), 1), 0);
}

TEST_P(WatershedVersion, FollowsTheDefinitionOnRandomMasks) {
  for (std::uint32_t seed = 0; seed < 16; ++seed) {
    const Size size{static_cast<int>(30 + scramble(seed, 0, 0) % 45), 37};
    const Pixels mask = paint(
        size, [&](int x, int y) { return scramble(x, y, seed) % (2 + seed * seed / 3) != 0; });
    expect_definition(mask, std::array{0.0, 0.3, 1.0, 2.0}.at(seed % 4));
  }
}

TEST_P(WatershedVersion, FollowsTheDefinitionOnPlateausAndSpirals) {
  constexpr Size size{67, 41};
  for (const double tolerance : {0, 1}) {
    expect_definition(paint(size, [](int x, int y) { return x % 8 < 4 || y % 14 > 8; }), tolerance);
    expect_definition(spiral(size, 1, 255, 255), tolerance);
    expect_definition(spiral(size, 3, 255, 255), tolerance);
    expect_definition(checkerboard(size, 4), tolerance);
  }
}

TEST_P(WatershedVersion, JoinsALongChainOfShallowBasins) {
  EXPECT_EQ(count(beads(3000), 4), 1);
  EXPECT_EQ(count(beads(3000), 1), 3000);
}

// A neck is narrower the more often 2 divides its place, so the groups only pair up in each round.
TEST_P(WatershedVersion, TakesAsManyRoundsAsItMust) {
  constexpr int pitch = 24;
  const Pixels mask = paint({1024 * pitch, 25}, [](int x, int y) {
    const int half = x % pitch != 0 ? 12
                     : x == 0       ? 0
                                    : 10 - std::countr_zero(static_cast<unsigned>(x / pitch));
    return std::abs(y - 12) < half;
  });
  EXPECT_EQ(count(mask, 100), 1);
  EXPECT_EQ(count(mask, 7.5), 1024 / 64);  // every 64th neck is 8 or more deep
}

TEST(Watershed, CountsTheSidesOfEveryNeighbourhood) {
  using detail::watershed::Around;
  for (std::uint32_t higher = 0; higher < 512; ++higher) {
    const Around around = Around::from([&](int i, int j) {
      return Around::scale * (i == 0 && j == 0 ? 1 : (higher >> (3 * j + i + 4) & 1U) * 2);
    });
    int passes = 0;
    around.each_pass<true>([&](int /*rank*/, int /*cell*/) { ++passes; });
    EXPECT_EQ(around.saddle_passes(), passes) << higher;
  }
}

TEST(Watershed, AFloorIsTheLeastShallowLevel) {
  using namespace detail::watershed;
  for (std::uint32_t seed = 0; seed < 20'000; ++seed) {
    const std::uint32_t root = 1 + scramble(seed, 0, 0) % (seed % 2 == 0 ? 40 : 46'340);
    const std::uint32_t peak = root * root + seed % 3 / 2 * (scramble(seed, 1, 0) % root);
    const double tolerance = scramble(seed, 2, 0) % 40 / (seed % 5 == 0 ? 10.0 : 1.0);
    const std::uint32_t floor = floor_of(peak, tolerance);
    ASSERT_TRUE(is_shallow(peak, floor, tolerance));
    ASSERT_TRUE(floor == 0 || !is_shallow(peak, floor - 1, tolerance)) << peak << ", " << tolerance;
  }
}

TEST(Watershed, ItsClassGivesACountForEachImage) {
  Pixels mask = row_of({1, 0, 1, 1});
  Pixels labels(mask.size, 4);
  Watershed watershed(mask.size, {.version = "cpu"});
  watershed(mask.view(), labels.view<std::uint32_t>(), {.tolerance = 2});
  EXPECT_EQ(labels.bytes, row_of({1, 0, 2, 2}, 4).bytes);
  EXPECT_EQ(watershed.download(), std::vector<std::uint32_t>{2});
  EXPECT_EQ(*watershed.counts(), 2);
  EXPECT_THROW(watershed(mask.view(), labels.view<std::uint32_t>(), {.tolerance = -1}),
               ArgumentError);
}

}  // namespace
}  // namespace kernelscope::test

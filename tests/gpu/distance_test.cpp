// Distance's answers that are known without running any version.
#include "kernelscope/distance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

class DistanceVersion : public EveryVersion {
 protected:
  // `square(x, y)` is a pixel's squared distance.
  template <class Square>
  static void expect(const Pixels& mask, Square square) {
    const Pixels distances = answer(mask, {}).output;
    for (int y = 0; y < mask.size.height; ++y) {
      for (int x = 0; x < mask.size.width; ++x) {
        ASSERT_EQ(std::bit_cast<float>(distances.at(x, y)),
                  static_cast<float>(std::sqrt(static_cast<double>(square(x, y)))))
            << "at (" << x << ", " << y << ") of " << mask.size.width << 'x' << mask.size.height;
      }
    }
  }

  static void expect_from_one_pixel(Size size, int column, int row) {
    expect(paint(size, [&](int x, int y) { return x != column || y != row; }),
           [&](int x, int y) { return (x - column) * (x - column) + (y - row) * (y - row); });
  }
};
INSTANTIATE(DistanceVersion, version.operation == Operation::distance);

TEST_P(DistanceVersion, IsInfiniteWithNoBackground) {
  expect(paint({70, 37}, [](int, int) { return 1; }),
         [](int, int) { return std::numeric_limits<double>::infinity(); });
}

TEST_P(DistanceVersion, DoesNotTakeTheBorderForBackground) {
  expect_from_one_pixel({131, 70}, 100, 3);
}

// Past 4,096 pixels, a float no longer holds the square.
TEST_P(DistanceVersion, RoundsCorrectlyUpToTheLongestSide) {
  if (version().synchronises) GTEST_SKIP() << "searching 32,768 rings takes minutes";
  expect_from_one_pixel({32'768, 3}, 0, 2);
  expect_from_one_pixel({32'768, 3}, 32'767, 0);
  expect_from_one_pixel({5, 32'768}, 1, 32'767);
}

TEST_P(DistanceVersion, EqualsTryingEveryBackgroundPixel) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const Size size{static_cast<int>(60 + scramble(seed, 0, 0) % 200), 75};
    std::vector<std::pair<int, int>> background;
    const Pixels mask = paint(size, [&](int x, int y) {
      if (scramble(x, y, seed) % (8U << seed) != 0) return 255;
      background.emplace_back(x, y);
      return 0;
    });
    expect(mask, [&](int x, int y) {
      double least = std::numeric_limits<double>::infinity();
      for (const auto& [i, j] : background)
        least = std::min<double>(least, (x - i) * (x - i) + (y - j) * (y - j));
      return least;
    });
  }
}

TEST(Distance, HasATypedClass) {
  const std::array<std::uint8_t, 4> mask{0, 7, 7, 7};
  std::array<float, 4> distances{};
  Distance distance({2, 2}, {.version = "cpu"});
  distance(HostView<const std::uint8_t>{mask.data(), 2, 2, 2},
           HostView<float>{distances.data(), 2, 2, 2 * sizeof(float)});
  EXPECT_EQ(distances, (std::array{0.0F, 1.0F, 1.0F, std::sqrt(2.0F)}));
}

TEST(Distance, RefusesASideOver32768) {
  EXPECT_THROW(Distance({32'769, 1}, {.version = "cpu"}), ArgumentError);
  EXPECT_THROW(Distance({1, 32'769}, {.version = "cpu"}), ArgumentError);
}

}  // namespace
}  // namespace kernelscope::test

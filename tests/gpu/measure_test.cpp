// Measure's answers that are known without running any version.
#include "kernelscope/measure.hpp"

#include <cmath>
#include <numbers>

#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;

class MeasureVersion : public EveryVersion {
 protected:
  template <class Inside>
  static Measures measures(Size size, Inside inside) {
    const Findings found = answer(paint(size, inside)).findings;
    EXPECT_EQ(found.boxes.size(), 1U);
    return measures_of(found.boxes.at(0), found.sums.at(0));
  }
};
INSTANTIATE(MeasureVersion, version.operation == Operation::measure);

TEST_P(MeasureVersion, ARectangleInTheCornerHasItsWholeOutline) {
  const Measures rectangle = measures({40, 20}, [](int x, int y) { return x >= 10 && y >= 11; });
  EXPECT_EQ(rectangle.box, (Box{1, 10, 11, 39, 19, 270}));
  EXPECT_EQ(rectangle.centroid_x, 24.5);
  EXPECT_EQ(rectangle.centroid_y, 15);
  EXPECT_DOUBLE_EQ(rectangle.diameter, std::sqrt(4 * 270 / pi));
  EXPECT_DOUBLE_EQ(rectangle.perimeter, pi / 8 * (78 + 4 * 38 / sqrt2));
  EXPECT_DOUBLE_EQ(rectangle.major_axis, 4 * std::sqrt((30 * 30 - 1) / 12.0));
  EXPECT_DOUBLE_EQ(rectangle.minor_axis, 4 * std::sqrt((9 * 9 - 1) / 12.0));
  EXPECT_EQ(rectangle.angle, 0);
  EXPECT_EQ(rectangle.max, 0U);
}

TEST_P(MeasureVersion, TheAngleRunsFromXTowardsYAndIs0ForEqualAxes) {
  EXPECT_EQ(measures({9, 9}, [](int x, int y) { return x == y; }).angle, 45);
  EXPECT_EQ(measures({9, 9}, [](int x, int y) { return x + y == 8; }).angle, -45);
  const Measures upright = measures({9, 9}, [](int x, int) { return x == 4; });
  EXPECT_EQ(upright.angle, 90);
  EXPECT_EQ(upright.minor_axis, 0);
  const Measures disc =
      measures({3000, 50}, [](int x, int y) { return std::hypot(x - 2950, y - 25) < 20; });
  EXPECT_EQ(disc.angle, 0);
  EXPECT_EQ(disc.major_axis, disc.minor_axis);
}

TEST_P(MeasureVersion, SumsPass32Bits) {
  const Case full = answer(paint({2000, 1100}, [](int, int) { return 1; }), {.intensity_bytes = 2});
  std::uint64_t intensity = 0;
  for (int i = 0; i < 2000 * 1100; ++i) intensity += full.intensity.at(i % 2000, i / 2000);
  const Sums& sums = full.findings.sums.at(0);
  EXPECT_EQ(sums.xx, 1100 * (1999ULL * 2000 * 3999 / 6));
  EXPECT_EQ(sums.xy, (1999ULL * 1000) * (1099 * 550));
  EXPECT_EQ(sums.intensity, intensity);
  EXPECT_GT(intensity, UINT32_MAX);
}

TEST(Measure, ItsClassTakesAnIntensityOrNone) {
  Pixels ids = row_of({5, 5, 0, 2, 5});
  Pixels intensity = row_of({1000, 60000, 7, 3, 2000}, 2);
  Measure measure(ids.size, 4, {.version = "cpu"});
  measure(ids.view(), intensity.view<std::uint16_t>());
  const Measures five = measure.download().at(1);
  EXPECT_EQ(std::tuple(five.box.id, five.min, five.max, five.mean),
            std::tuple(5U, 1000U, 60000U, 21000.0));
  measure(ids.view(), {}, {.background = 5});
  EXPECT_EQ(measure.download().at(0).centroid_x, 2);
  EXPECT_EQ(*measure.count(), 2U);
  measure(ids.view(), intensity.view<std::int16_t>());
  EXPECT_EQ(measure.download().at(1).min, 60000 - 65536);
  EXPECT_THROW(measure(ids.view(), ids.view().crop(0, 0, {4, 1})), ArgumentError);
}

TEST(Measure, RefusesAnImageWhoseSumsCouldWrap) {
  Pixels line({4'000'000, 1});
  Measure measure(line.size, 1, {.version = "cpu"});
  EXPECT_THROW(measure(line.view()), ArgumentError);
  std::ranges::fill(line.bytes, 1);
  measure(line.view().crop(0, 0, {3'800'000, 1}));
  EXPECT_DOUBLE_EQ(measure.download().at(0).major_axis, 4 * std::sqrt((3.8e6 * 3.8e6 - 1) / 12));
}

template <class Value>
std::vector<Measures> measured(std::vector<std::uint8_t> ids, std::vector<Value> values) {
  const int width = static_cast<int>(ids.size());
  Measure measure({width, 1}, 8, {.version = "cpu"});
  measure(HostView<std::uint8_t>{ids.data(), width, 1, ids.size()},
          HostView<Value>{values.data(), width, 1, ids.size() * sizeof(Value)});
  return measure.download();
}

std::vector<double> intensity_in(const Measures& object) {
  return {object.min, object.max, object.mean, object.sum, object.std};
}

TEST(Measure, WholeIntensitiesOfEveryTypeAreExact) {
  using Expected = std::vector<double>;
  EXPECT_EQ(intensity_in(measured<std::uint16_t>({1, 1}, {65535, 65531}).at(0)),
            (Expected{65531, 65535, 65533, 131066, 2}));
  EXPECT_EQ(intensity_in(measured<std::int16_t>({1, 1, 0}, {-1000, 700, 9}).at(0)),
            (Expected{-1000, 700, -150, -300, 850}));
  EXPECT_EQ(intensity_in(measured<std::int32_t>({1, 1}, {INT32_MIN, INT32_MAX}).at(0)),
            (Expected{INT32_MIN, INT32_MAX, -0.5, -1, INT32_MAX + 0.5}));
}

TEST(Measure, RealIntensitiesLeaveNanOutAndKeepEachObjectsPrecision) {
  const auto objects =
      measured<float>({1, 1, 1, 2, 3, 4, 4}, {0.25, NAN, 0.75, 3e38F, NAN, 1, INFINITY});
  EXPECT_EQ(intensity_in(objects.at(0)), (std::vector{0.25, 0.75, 0.5, 1.0, 0.25}));
  EXPECT_EQ(objects.at(1).mean, 3e38F);
  EXPECT_TRUE(std::isnan(objects.at(2).mean) && std::isnan(objects.at(2).min));
  EXPECT_EQ(objects.at(2).sum, 0);
  EXPECT_EQ(objects.at(3).mean, INFINITY);
  EXPECT_EQ(objects.at(3).min, 1);
  EXPECT_NEAR(measured<double>({1, 1}, {-1.7e308, 1.7e308}).at(0).std, 1.7e308, 1e299);
}

}  // namespace
}  // namespace kernelscope::test

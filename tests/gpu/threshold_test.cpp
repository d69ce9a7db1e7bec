// Threshold's answers that are known without running any version.
#include "kernelscope/threshold.hpp"

#include <bit>
#include <cmath>

#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

class ThresholdVersion : public EveryVersion {};
INSTANTIATE(ThresholdVersion, version.operation == Operation::threshold);

TEST_P(ThresholdVersion, ForegroundIsStrictlyAboveTheLevel) {
  const Pixels row = row_of({0, 126, 127, 128, 255});
  EXPECT_EQ(answer(row, {{{"level", 127}}}).output.bytes, (Bytes{0, 0, 0, 255, 255}));
  EXPECT_EQ(answer(row, {{{"level", 127}, {"invert", 1}}}).output.bytes,
            (Bytes{255, 255, 255, 0, 0}));
  EXPECT_EQ(answer(row, {{{"level", 255}}}).output.bytes, Bytes(5, 0));
}

TEST_P(ThresholdVersion, OtsuSplitsTwoLevelsAtTheDarker) {
  const Case done = answer(row_of({40, 200, 40, 200}), {{{"level", no_number}}});
  EXPECT_EQ(done.findings.figures, std::vector<std::uint32_t>{40});
  EXPECT_EQ(done.output.bytes, (Bytes{0, 255, 0, 255}));
}

TEST_P(ThresholdVersion, TheMeanRepeatsTheEdgeAndIsRounded) {
  // The means are 10.33, 10.67, 14 and 17.
  const Pixels row = row_of({10, 11, 11, 20});
  EXPECT_EQ(answer(row, {{{"adaptive", 3}}}).output.bytes, (Bytes{0, 0, 0, 255}));
  EXPECT_EQ(answer(row, {{{"adaptive", 3}, {"offset", 1}}}).output.bytes,
            (Bytes{255, 255, 0, 255}));
  EXPECT_EQ(answer(row, {{{"adaptive", 3}, {"offset", -3}}}).output.bytes, Bytes(4, 0));
}

TEST_P(ThresholdVersion, TheLargestWindowOfWhiteDoesNotOverflow) {
  const Pixels white = paint({600, 3}, [](int, int) { return 255; });
  EXPECT_EQ(answer(white, {{{"adaptive", 255}}}).output.bytes, Bytes(1800, 0));
  EXPECT_EQ(answer(white, {{{"adaptive", 255}, {"offset", 1}}}).output.bytes, white.bytes);
}

Variant deep(Variant variant, Sample sample = Sample::u16) {
  variant.sample = sample;
  return variant;
}

TEST_P(ThresholdVersion, SixteenBitsAreCutAtTheirOwnValues) {
  const Pixels row = row_of({0, 999, 1000, 1001, 65535}, 2);
  EXPECT_EQ(answer(row, deep({{{"level", 1000.5}}})).output.bytes, (Bytes{0, 0, 0, 255, 255}));
  const Case otsu = answer(row_of({33000, 33400, 33001, 33400}, 2), deep({{{"level", no_number}}}));
  EXPECT_EQ(otsu.findings.figures, std::vector<std::uint32_t>{33001});
  EXPECT_EQ(otsu.output.bytes, (Bytes{0, 255, 0, 255}));
  const Pixels white = paint({600, 3}, [](int, int) { return 65535; }, 2);
  EXPECT_EQ(answer(white, deep({{{"adaptive", 255}}})).output.bytes, Bytes(1800, 0));
  EXPECT_EQ(answer(white, deep({{{"adaptive", 255}, {"offset", 0.25}}})).output.bytes,
            Bytes(1800, 255));
}

TEST_P(ThresholdVersion, TheGreatestOffsetsOverflowNothingAtSixteenBits) {
  const Pixels white = paint({608, 3}, [](int, int) { return 65535; }, 2);
  const Pixels black = paint(white.size, [](int, int) { return 0; }, 2);
  for (const Pixels& flat : {white, black}) {
    for (const double offset : {-65535, 65535}) {
      EXPECT_EQ(answer(flat, deep({{{"adaptive", 255}, {"offset", offset}}})).output.bytes,
                Bytes(1824, offset > 0 ? 255 : 0));
    }
  }
}

TEST_P(ThresholdVersion, OtsuSettlesTiesAlikeAtSixteenBits) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    const Pixels bytes = tied_levels(seed);
    const auto spaced = [&](int x, int y) { return bytes.at(x, y) * (1 + seed * 6) + seed; };
    const Case done = answer(paint(bytes.size, spaced, 2), deep({{{"level", no_number}}}));
    EXPECT_LT(done.findings.figures.at(0), 65535U);
  }
}

// Among more than 2^23 pixels, OpenCV takes a class of one for empty.
TEST_P(ThresholdVersion, OtsuPassesOverALonePixelAmongMillionsAtSixteenBits) {
  const auto nearly_flat = [](int x, int y) { return x + y == 0 ? 1 : 40000 + x % 2; };
  const Case done = answer(paint({4100, 2050}, nearly_flat, 2), deep({{{"level", no_number}}}));
  EXPECT_EQ(done.findings.figures, std::vector<std::uint32_t>{40000});
}

TEST_P(ThresholdVersion, FloatsAreComparedExactlyAndNanIsNeverForeground) {
  std::vector<std::uint32_t> bits;
  for (const float value : {0.1F, std::nextafter(0.1F, 0.0F), NAN, -INFINITY, INFINITY})
    bits.push_back(std::bit_cast<std::uint32_t>(value));
  // The float nearest to a tenth is a little above it.
  EXPECT_EQ(answer(row_of(bits, 4), deep({{{"level", 0.1}}}, Sample::f32)).output.bytes,
            (Bytes{255, 0, 0, 0, 255}));
  EXPECT_EQ(
      answer(row_of(bits, 4), deep({{{"level", 0.1}, {"invert", 1}}}, Sample::f32)).output.bytes,
      (Bytes{0, 255, 0, 255, 0}));
}

TEST(Threshold, RefusesALevelThatItsDepthCannotHave) {
  Pixels bytes = row_of({10, 20});
  Pixels words = row_of({10, 2000}, 2);
  Pixels mask(bytes.size);
  Threshold threshold(bytes.size, {.version = "cpu"});
  EXPECT_THROW(threshold(bytes.view(), mask.view(), {.level = 256}), ArgumentError);
  threshold(words.view<std::uint16_t>(), mask.view(), {.level = 256});
  EXPECT_EQ(mask.bytes, (Bytes{0, 255}));
  EXPECT_THROW(threshold(words.view<std::uint16_t>(), mask.view(), {.level = -1}), ArgumentError);
  EXPECT_THROW(threshold(words.view<std::int16_t>(), mask.view(), {.otsu = true}), ArgumentError);
  Threshold shallow(bytes.size, {.version = "cpu", .depth = Depth::bits8});
  EXPECT_THROW(shallow(words.view<std::uint16_t>(), mask.view()), ArgumentError);
  EXPECT_LT(shallow.workspace_bytes(), threshold.workspace_bytes());
}

TEST(Threshold, ItsClassPassesEveryParameter) {
  Pixels row = row_of({10, 11, 11, 20});
  Pixels mask(row.size);
  Threshold threshold(row.size, {.version = "cpu"});
  threshold(row.view(), mask.view(), {.otsu = true, .invert = true});
  EXPECT_EQ(threshold.download_level(), 11);
  EXPECT_EQ(mask.bytes, (Bytes{255, 255, 255, 0}));
  threshold(row.view(), mask.view(), {.adaptive = 3, .offset = 1});
  EXPECT_EQ(mask.bytes, (Bytes{255, 255, 0, 255}));
  EXPECT_THROW(threshold(row.view(), mask.view(), {.adaptive = 4}), ArgumentError);
}

}  // namespace
}  // namespace kernelscope::test

// Color's answers that are known without running any version.
#include "kernelscope/color.hpp"

#include <algorithm>
#include <array>

#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

class ColorVersion : public EveryVersion {};
INSTANTIATE(ColorVersion, version.operation == Operation::color);

TEST_P(ColorVersion, TakesRedsOnBothSidesOfZero) {
  // Red, a red towards blue, orange, green, a pale red and a dark one.
  const Pixels row = row_of({0x0000ff, 0x2000ff, 0x0080ff, 0x00ff00, 0xe0e0ff, 0x000020}, 3);
  const Variant reds{{{"hue_low", 170}, {"hue_high", 8}, {"saturation_low", 90}, {"value_low", 50}},
                     3};
  EXPECT_EQ(answer(row, reds).output.bytes, row_of({255, 255, 0, 0, 0, 0}).bytes);
}

// Each end of a range falls on another rounding.
TEST_P(ColorVersion, MatchesOnEveryColour) {
  if (!version().on_gpu()) GTEST_SKIP() << "it shares the reference's arithmetic";
  const Pixels all = paint({4096, 4096}, [](int x, int y) { return y * 4096 + x; }, 3);
  // `tuned` cuts the wheel at 90, and OpenCV at 150.
  const std::array<std::pair<int, int>, 8> hues{
      {{7, 100}, {60, 137}, {113, 174}, {166, 31}, {91, 89}, {90, 150}, {150, 90}, {151, 0}}};
  int turn = 0;
  for (const auto& [low, high] : hues) {
    const Case found = answer(all, {{{"hue_low", low},
                                     {"hue_high", high},
                                     {"saturation_low", 19 * turn},
                                     {"saturation_high", 255 - 11 * turn}},
                                    3});
    ++turn;
    EXPECT_GT(std::ranges::count(found.output.bytes, 255), 100'000);
  }
}

TEST(Color, ItsClassTakesAPictureAndRanges) {
  const std::array<std::uint8_t, 6> colors{0, 0, 200, 0, 200, 0};
  Pixels mask({2, 1});
  Color({2, 1}, {.version = "cpu"})({colors.data(), 2, 1, 6, Channels::rgb}, mask.view(),
                                    {.hue = {110, 130}});
  EXPECT_EQ(mask.bytes, row_of({255, 0}).bytes);
}

}  // namespace
}  // namespace kernelscope::test

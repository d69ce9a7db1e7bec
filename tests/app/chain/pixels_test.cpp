// When two pixels agree, and how a difference is told.
#include <gtest/gtest.h>

#include <limits>

#include "app/chain/compare.hpp"

namespace kernelscope {
namespace {

template <class Value>
AnyView row_of(std::vector<Value>& values, Sample sample, Channels channels = Channels::gray) {
  AnyView row({static_cast<int>(values.size()) / channel_count(channels), 1}, sample);
  row.data = values.data();
  row.channels = channels;
  row.pitch = row.row_bytes();
  return row;
}

bool floats_agree(float got, float wanted, Tolerance tolerance) {
  std::vector<float> a{got};
  std::vector<float> b{wanted};
  return !compare(row_of(a, Sample::f32), row_of(b, Sample::f32), tolerance).any();
}

TEST(Pixels, AFloatIsRightWithinItsToleranceOfTheExpectedOne) {
  EXPECT_TRUE(floats_agree(1.5F, 1, {.absolute = 0.5}));
  EXPECT_FALSE(floats_agree(1.5001F, 1, {.absolute = 0.5}));
  EXPECT_TRUE(floats_agree(-7, -8, {.relative = 0.125}));
  EXPECT_FALSE(floats_agree(-8, -7, {.relative = 0.125}));
  EXPECT_TRUE(floats_agree(10, 8, {.absolute = 1, .relative = 0.125}));
  EXPECT_TRUE(floats_agree(-0.0F, 0, {}));
}

TEST(Pixels, NoToleranceReachesANanOrAnInfinity) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr Tolerance wide{1e30, 1};
  EXPECT_TRUE(floats_agree(-nan, nan, {}));
  EXPECT_FALSE(floats_agree(nan, 0, wide));
  EXPECT_FALSE(floats_agree(0, nan, wide));
  EXPECT_FALSE(floats_agree(1, infinity, wide));
  EXPECT_FALSE(floats_agree(-infinity, infinity, wide));
}

TEST(Pixels, ADifferenceGivesEveryChannelOrAnArraysIndex) {
  std::vector<float> got{0, 0, 0, 1, 0.1F, 3};
  std::vector<float> wanted{0, 0, 0, 1, 0.2F, 3};
  EXPECT_EQ(compare(row_of(got, Sample::f32, Channels::rgb),
                    row_of(wanted, Sample::f32, Channels::rgb), {.absolute = 0.05})
                .description,
            "1 pixel differs, first at row 0, column 1: 1 0.1 3, not 1 0.2 3");
  std::vector<int> counts{5, -1, 2'000'000'000};
  std::vector<int> right{5, 7, 2'000'000'001};
  EXPECT_EQ(compare(row_of(counts, Sample::i32), row_of(right, Sample::i32), {}, true).description,
            "2 items differ, first at index 1: -1, not 7");
}

}  // namespace
}  // namespace kernelscope

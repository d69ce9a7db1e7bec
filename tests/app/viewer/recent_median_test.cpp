#include "app/viewer/graphics/recent_median.hpp"

#include <gtest/gtest.h>

namespace kernelscope::test {
namespace {

TEST(RecentMedian, PassesOverAStallAndFollowsALastingChange) {
  viewer::RecentMedian times;
  EXPECT_EQ(times.value(), 0);
  for (const double time : {400, 800'000}) times.add(time);
  EXPECT_EQ(times.value(), 400);
  for (const double time : {420, 410, 430}) times.add(time);
  EXPECT_EQ(times.value(), 420);
  for (const double time : {90, 70, 80}) times.add(time);
  EXPECT_EQ(times.value(), 90);
  times.clear();
  times.add(2000);
  EXPECT_EQ(times.value(), 2000);
}

}  // namespace
}  // namespace kernelscope::test

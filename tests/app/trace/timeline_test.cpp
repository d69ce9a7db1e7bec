// From the probes' clocks to a timeline, which needs no GPU.
#include "app/trace/timeline.hpp"

#include <gmock/gmock.h>

namespace kernelscope::trace {
namespace {

constexpr double cycles_per_us = 1000;

// On a GPU whose timer ticks every microsecond and is about to wrap, and whose multiprocessors'
// cycles are far apart.
BlockClock clock_of(std::uint32_t multiprocessor, std::uint32_t start_ns, std::uint32_t end_ns) {
  const Count origin = 1'000'000'007ULL * multiprocessor;
  return {origin + start_ns, origin + end_ns, start_ns / 1000 * 1000 - 1500, multiprocessor};
}

TEST(Timeline, TiesEachMultiprocessorsCyclesToTheCoarseTimer) {
  const std::array clocks{clock_of(1, 700, 2000), clock_of(1, 2000, 4000), clock_of(0, 0, 1250),
                          clock_of(0, 1250, 10'000)};
  const auto [figures, spans] = timeline_of(clocks, cycles_per_us);
  using testing::FieldsAre;
  using testing::FloatNear;
  EXPECT_THAT(spans, testing::ElementsAre(FieldsAre(0, 1.25F, 2, 0),
                                          FieldsAre(FloatNear(0.7F, 1e-5F), 2, 0, 1),
                                          FieldsAre(1.25F, 10, 3, 0), FieldsAre(2, 4, 1, 1)));
  EXPECT_EQ(figures.length_us, 10);
  EXPECT_EQ(figures.longest_block_us, 8.75);
  EXPECT_EQ(figures.multiprocessors, 2);
}

TEST(Timeline, ATailIsTheTimeInWhichFewBlocksRunAndItsBlockIsNeverThinnedOut) {
  std::vector<BlockClock> clocks(200'000);
  for (std::uint32_t block = 0; block < clocks.size(); ++block)
    clocks[block] = clock_of(block % 100, block / 100 * 1000, (block / 100 + 1) * 1000);
  EXPECT_EQ(timeline_of(clocks, cycles_per_us).figures.tail_us, 0);
  clocks[199'998].end_cycle += 6'000'000;
  Timeline timeline = timeline_of(clocks, cycles_per_us);
  EXPECT_NEAR(timeline.figures.tail_us, 6000, 10);
  EXPECT_EQ(timeline.figures.median_block_us, 1);
  thin_out(timeline);
  EXPECT_NEAR(timeline.spans.size(), 40'000, 1);
  EXPECT_EQ(std::ranges::count(timeline.spans, 199'998U, &BlockSpan::block), 1);
}

TEST(Timeline, SaysHowMuchTheProbesSlowedIt) {
  EXPECT_EQ(slowdown_text({.probes_slowdown = 1.07}), "The probes slowed this launch by 7%");
  EXPECT_EQ(slowdown_text({.probes_slowdown = 0.99}), "The probes did not slow this launch");
}

}  // namespace
}  // namespace kernelscope::trace

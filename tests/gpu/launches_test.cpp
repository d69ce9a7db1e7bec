// What is reported of a version's kernels.
#include <algorithm>

#include "gpu/runtime/occupancy.hpp"
#include "kernelscope/stopwatch.hpp"
#include "tests/gpu/suite.hpp"

namespace kernelscope::test {
namespace {

using enum KernelFacts::Limit;

std::pair<double, KernelFacts::Limit> occupancy_of(int blocks, int threads,
                                                   std::size_t shared_bytes = 0) {
  KernelFacts facts{.shared_bytes = shared_bytes, .resident_blocks = blocks};
  detail::explain_occupancy(
      facts, threads,
      {.warps = 64, .blocks = 32, .shared_bytes = 228 << 10, .reserved_bytes = 1024});
  return {facts.occupancy, facts.limited_by};
}

TEST(Occupancy, IsLimitedByNothingWhenFullAndOtherwiseByWhatRanOut) {
  EXPECT_EQ(occupancy_of(8, 256), std::pair(1.0, none));
  EXPECT_EQ(occupancy_of(2, 768), std::pair(0.75, block_size));
  EXPECT_EQ(occupancy_of(32, 32), std::pair(0.5, block_count));
  EXPECT_EQ(occupancy_of(4, 128, 48 << 10), std::pair(0.25, shared_memory));
  EXPECT_EQ(occupancy_of(3, 128, 27 << 10), std::pair(0.1875, registers));
}

TEST(Stopwatch, CountsNoWarmUpAndLeavesAPlainRunAlone) {
  int runs = 0;
  const Stopwatch::Work work = [&](LaunchObserver* /*observer*/) { ++runs; };
  const std::chrono::hours ample(1);
  EXPECT_EQ(Stopwatch().measure(Memory::host, work, {.repeats = 5, .budget = ample}).timing.samples,
            5);
  EXPECT_EQ(std::exchange(runs, 0), 6);
  EXPECT_EQ(Stopwatch().measure(Memory::host, work, plain_run).timing.samples, 1);
  EXPECT_EQ(runs, 1);
}

// Otsu's histogram has 32x8 threads, as many a version's own block does.
TEST_P(GpuVersion, MarksAsShapedJustTheKernelsThatFollowItsBlock) {
  const auto shapes = version().blocks.accepted();
  const auto other =
      std::ranges::find(shapes, BlockShape{32, version().blocks.preferred.height - 1});
  ASSERT_NE(other, shapes.end());
  // Distance gives a narrow row fewer warps than the block has.
  const Size size = version().synchronises               ? Size{70, 37}
                    : operation() == Operation::distance ? Size{1100, 70}
                                                         : past_one_block;
  for (const Variant& variant : main_variants(version())) {
    const Cases cases{typical_case(operation(), size, variant)};
    Rig rig(version(), cases);
    KernelLog own;
    KernelLog reshaped;
    rig.any().observe(&own);
    ASSERT_TRUE(rig.check(cases.front()));
    rig.any().observe(&reshaped);
    rig.any().set_block(*other);
    ASSERT_TRUE(rig.check(cases.front()));
    int shaped = 0;
    for (std::size_t i = 0; i < own.kernels().size(); ++i) {
      const Grid& grid = own.kernels()[i].grid;
      EXPECT_EQ(grid.shaped, grid.threads.y != reshaped.kernels().at(i).grid.threads.y)
          << own.kernels()[i].stage;
      shaped += grid.shaped ? 1 : 0;
    }
    EXPECT_GT(shaped, 0);
  }
}

}  // namespace
}  // namespace kernelscope::test

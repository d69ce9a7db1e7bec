// The launches that are worked out with no GPU, against the block shape and against a real run.
#include "gpu/engine/launch_list.hpp"

#include <gmock/gmock.h>

#include "kernelscope/device.hpp"
#include "tests/app/chain/chain_in.hpp"

namespace kernelscope {
namespace {

class LaunchListIn : public InEitherMemory {};
INSTANTIATE_IN_BOTH_MEMORIES(LaunchListIn);

auto shape_of(const KernelReport& kernel) {
  const Grid& grid = kernel.grid;
  return std::tuple(kernel.stage, grid.blocks.x, grid.blocks.y, grid.threads.x, grid.threads.y,
                    grid.tile.width, grid.tile.height);
}

TEST_P(LaunchListIn, EveryGpuVersionTellsItsMainKernel) {
  const bool on_gpu = GetParam() == Memory::device;
  if (on_gpu && current_device().multiprocessors != 132) GTEST_SKIP() << "the list is an H100's";
  const test::Pixels colour = test::noise({611, 397}, 1, 3);
  Chain chain(stream.get());
  chain.load(as_rgb(colour));
  for (const Operation operation : operations()) {
    Settings settings =
        settings_for(operation, takes_ids(operation) ? StepOptions{"threshold"} : StepOptions{});
    give_work(settings.last());
    for (const Version* version : versions(operation)) {
      if (!version->on_gpu()) continue;
      SCOPED_TRACE(testing::Message() << name_of(operation) << ' ' << version->name);
      if (on_gpu) settings.last().version = version->name;
      KernelLog log;
      chain.prepare(settings);
      chain.run_last(&log);
      const bool has_output = describe(operation).output != Kind::table;
      const auto listed = detail::list_launches(*version, chain.last_input(),
                                                has_output ? chain.output() : AnyView(),
                                                chain.step().values, version->blocks.preferred);
      ASSERT_FALSE(listed.empty());
      const KernelReport& main = *shaped_kernel(listed);
      EXPECT_THAT(version->stages, testing::Contains(main.stage));
      if (on_gpu) {
        EXPECT_EQ(shape_of(main), shape_of(*shaped_kernel(log.kernels())));
      } else if (main.grid.shaped) {
        EXPECT_EQ(main.grid.threads.x, version->blocks.preferred.width);
      }
    }
  }
}

}  // namespace
}  // namespace kernelscope

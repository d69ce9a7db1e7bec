// With no GPU: the record's bars, and the blocks of versions that cannot run.
#include <gmock/gmock.h>

#include "app/viewer/widgets/text.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

class NoGpu : public Window {
 protected:
  void SetUp() override {
    Window::SetUp();
    if (live::find_machine(0).gpu) GTEST_SKIP() << "there is a GPU";
  }
};

TEST(Record, HasEveryRungOfTheOpeningChainWithAVerdictOnEachKernel) {
  for (const Size size : {Size{1920, 1080}, live::large_size}) {
    for (const Step& step : viewer::ready_chain(viewer::Ready::edges, Kind::picture).steps) {
      const auto ladders = live::recorded_ladders();
      const auto ladder = std::ranges::find_if(ladders, [&](const live::RecordedLadder& each) {
        return each.op == name_of(step.operation()) && each.size == size;
      });
      ASSERT_NE(ladder, ladders.end()) << "run tests/bench/record.py on an H100";
      EXPECT_THAT(ladder->gpu, testing::HasSubstr("H100"));
      for (const Version* version : versions(step.operation())) {
        if (!version->on_gpu()) continue;
        const auto rung = ladder->rungs.find(version->name);
        ASSERT_NE(rung, ladder->rungs.end())
            << ladder->op << " lacks " << version->name << "; run tests/bench/record.py on an H100";
        EXPECT_FALSE(rung->second.kernels.empty());
        for (const live::RecordedKernel& kernel : rung->second.kernels) {
          EXPECT_THAT(version->stages, testing::Contains(kernel.stage));
          EXPECT_NE(kernel.verdict, "");
        }
      }
    }
  }
}

TEST_F(NoGpu, TheOpeningSceneShowsTheRecordAsMadeElsewhere) {
  Driver& window = start({.pattern = scenes::Pattern::pebbles});
  window.until_says("recorded elsewhere, on an NVIDIA H100");
  const live::RecordedLadder& record = *window.results().survey->record;
  EXPECT_EQ(record.op, "canny");
  for (const auto& [name, rung] : record.rungs)
    EXPECT_TRUE(window.says(time_text(rung.timing.median_us))) << name;
  EXPECT_TRUE(window.says("floor " + time_text(record.floor_us)));

  window.click("tuned");
  const live::RecordedRung& tuned = record.rungs.at("tuned");
  window.until_says(tuned.kernels.front().verdict);
  EXPECT_TRUE(
      window.says(viewer::ratio_text(tuned.timing.median_us / record.floor_us) + " the floor"));
  window.type_into("Canny Low", "31");
  window.until_says("with other settings");
  expect_reference_on_show();
}

TEST_F(NoGpu, OtherPixelsOfThatSizeHaveNoRecord) {
  Driver& window = start({.pattern = scenes::Pattern::pebbles, .seed = 1});
  window.until("the survey", [&] { return window.results().survey != nullptr; });
  window.click("tuned");
  window.until_says("Not run");
  EXPECT_FALSE(window.says("recorded"));
}

TEST_F(NoGpu, TheSlidersShapeTheGrid) {
  Driver& window = start(startup_for(Operation::sobel, {100, 50}));
  window.click("naive");
  window.press("g");
  window.type_into("Width", "16");
  window.type_into("Height", "8");
  window.until_says("A block owns 16 × 8 pixels");
  EXPECT_TRUE(window.says("1,272 idle threads"));  // 7 by 7 blocks of 128, less 5,000
  window.click("The launch");
  window.until_says("6,272");
  expect_reference_on_show();
}

}  // namespace
}  // namespace kernelscope::test

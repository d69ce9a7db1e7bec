// The trace in the real window, on a GPU.
#include <gmock/gmock.h>

#include <cmath>

#include "app/trace/figures.hpp"
#include "app/viewer/widgets/text.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

class Tracing : public Window {
 protected:
  void until_traced() {
    driver->until_shown();
    driver->until_rest();
    ASSERT_TRUE(driver->results().traced && driver->results().traced->trace);
    EXPECT_THAT(driver->transcript().clipped, testing::IsEmpty());
  }

  void follow(int x, int y) {
    driver->click(driver->point_of_pixel(x, y));
    until_traced();
  }

  int amber_pixels() {
    return count_on_canvas(
        [](io::Color c) { return c.r > 110 && c.r > c.g + 15 && c.g > c.b + 25; });
  }

  std::string_view limit() {
    return driver->results().traced->trace->longest_kernel().verdict.limit_name();
  }
};

TEST_F(Tracing, ItIsClosedUntilAskedForAndNeedsAGpu) {
  Driver& window = start();
  EXPECT_FALSE(window.transcript().controls.contains("Trace panel"));
  window.press("x");
  EXPECT_EQ(window.transcript().controls.contains("Trace panel"), missing_gpu().empty());
}

TEST_F(Tracing, AClickShowsAWarpWhichFollowsTheSliders) {
  SKIP_WITHOUT_GPU();
  Driver& window = start(startup_for(Operation::sobel, {640, 384}));
  window.click("naive");
  window.click("Trace each line and block");
  until_traced();
  EXPECT_TRUE(window.says("Click a pixel"));
  for (const Trial& rung : window.results().survey->traces) {
    EXPECT_FALSE(rung.check.value().any()) << rung.version().name;
    const double ptx = ptx_a_pixel(*rung.trace);
    if (ptx >= 10) {
      EXPECT_TRUE(window.says(count_text(std::llround(ptx))));
    }
  }

  follow(200, 100);
  EXPECT_TRUE(window.says("Warp 4 of block (6, 12) wrote pixel (200, 100)"));
  // Three rows of three sectors with 34 bytes of each row, and one sector written.
  EXPECT_TRUE(window.says("All 9 requests") && window.says("10 sectors, and uses 42%"));
  EXPECT_GT(amber_pixels(), 1000);
  window.press("bracketleft");
  EXPECT_TRUE(window.says("Request 9 of 9") && window.says("output store, 32 lanes of 1 B"));
  EXPECT_TRUE(window.says("1 sector, the fewest possible"));

  window.hold(window.point_in("Width"));
  for (double across = 0.5; window.state().block().width > 4; across -= 0.01)
    window.move(window.point_in("Width", across));
  window.release();
  until_traced();
  ASSERT_EQ(window.state().block(), (BlockShape{4, 8}));
  EXPECT_TRUE(window.says("8 sectors, where 1 would do"));
  EXPECT_FALSE(window.results().traced->check.value().any());

  window.press("c");
  EXPECT_TRUE(window.says("sectors") && window.says("8 / 1") && window.says("7.68 k"));
  EXPECT_THAT(window.transcript().clipped, testing::IsEmpty());
}

TEST_F(Tracing, ASharedAccessShowsItsBanksAndHeatShowsWhereTheWorkIs) {
  SKIP_WITHOUT_GPU();
  Driver& window = start(startup_for(Operation::canny, {640, 384}));
  window.click("tiled");
  window.press("x");
  until_traced();
  const io::Picture plain = window.viewer().screenshot();
  window.click("Traced kernel");
  window.click("Kernel " + std::string(window.state().version().stages.at(2)));
  window.click("Heat map");
  window.click("Heat of PTX");
  EXPECT_TRUE(window.says(" a block"));
  const Point inside = window.point_of_pixel(30, 300);
  EXPECT_NE(color_at(plain, inside).r, color_at(window.viewer().screenshot(), inside).r);

  follow(200, 100);
  for (int i = 0; i < 20 && !window.says("wavefront"); ++i) window.press("bracketright");
  EXPECT_TRUE(window.transcript().controls.contains("Lanes against banks"));
}

TEST_F(Tracing, TheVerdictComesUnaskedAndFollowsTheBlockSliders) {
  SKIP_WITHOUT_GPU();
  Driver& window = start(startup_for(Operation::sobel, {3840, 2160}));
  window.click("naive");
  until_traced();
  EXPECT_FALSE(window.transcript().controls.contains("Trace panel"));
  EXPECT_NE(limit(), "blocks");
  EXPECT_TRUE(window.transcript().controls.contains("Limit issue"));
  window.hold(window.point_in("Width"));
  for (double across = 0.5; window.state().block().width > 8; across -= 0.01)
    window.move(window.point_in("Width", across));
  window.release();
  window.drag(window.point_in("Height"), window.point_in("Height", 0));
  until_traced();
  ASSERT_EQ(window.state().block(), (BlockShape{8, 1}));
  EXPECT_EQ(limit(), "blocks");
  EXPECT_TRUE(window.says("Bound by starting blocks"));
  window.click("tuned");
  until_traced();
  EXPECT_TRUE(window.says("relieves the limit of column_walk"));
}

TEST_F(Tracing, ARaceShowsOnTheLadderThoughThePixelsMayBeRight) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_DATA();
  Driver& window = start();
  window.open(data_file("kernels/race.cu"));
  window.until("the kernel", [&] { return window.state().step().user_kernel != nullptr; });
  window.state().step().values.set("n", 64);
  until_traced();
  EXPECT_TRUE(window.says("It is wrong: a race on shared memory between lines 2"));
  EXPECT_TRUE(window.says("✗"));
  EXPECT_FALSE(window.says("Bound by"));
}

TEST_F(Tracing, AUsersKernelIsTracedToo) {
  SKIP_WITHOUT_GPU();
  Driver& window = start(startup_for(Operation::sobel, {640, 384}));
  window.press("ctrl+n");
  window.until("the kernel", [&] { return window.state().step().user_kernel != nullptr; });
  window.press("x");
  until_traced();
  follow(200, 100);
  EXPECT_TRUE(window.says("wrote pixel") && window.says("requests"));
  EXPECT_EQ(window.results().traced->settings.last().user_kernel,
            window.state().step().user_kernel);
}

}  // namespace
}  // namespace kernelscope::test

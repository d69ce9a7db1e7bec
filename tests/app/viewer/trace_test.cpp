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

  int red_pixels() {
    return count_on_canvas(
        [](io::Color c) { return c.r > 110 && c.r > c.g + 45 && c.r > c.b + 45; });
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
  window.click("Trace the memory accesses");
  until_traced();
  EXPECT_TRUE(window.says("Click a pixel") && window.says("no access is costly"));
  for (const Trial& rung : window.results().survey->traces) {
    EXPECT_FALSE(rung.check.value().any()) << rung.version().name;
    const double ptx = ptx_a_pixel(*rung.trace);
    if (ptx >= 10) {
      EXPECT_TRUE(window.says(viewer::count_text(std::llround(ptx))));
    }
  }

  follow(200, 100);
  EXPECT_TRUE(window.says("Warp 4 of block (6, 12) wrote pixel (200, 100)"));
  // Three rows of three sectors with 34 bytes of each row, and one sector written.
  EXPECT_TRUE(window.says("All 9 requests") && window.says("10 sectors, and uses 42%"));
  EXPECT_GT(red_pixels(), 1000);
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
  EXPECT_TRUE(window.says("because the warp lies in several rows"));
  EXPECT_FALSE(window.results().traced->check.value().any());

  window.click("Worst line");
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

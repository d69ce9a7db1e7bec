// What needs a GPU: interop, block shapes, the sweep and users' kernels.
#include <gmock/gmock.h>

#include "app/io/output/output_file.hpp"
#include "app/io/output/write.hpp"
#include "app/viewer/widgets/text.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

using Gpu = Window;
using YourKernel = Window;

TEST_F(Gpu, ResultsReachTheTextureThroughInterop) {
  SKIP_WITHOUT_GPU();
  Driver& window = start();
  const std::string vendor = reinterpret_cast<const char*>(glGetString(GL_VENDOR));
  if (!vendor.starts_with("NVIDIA")) GTEST_SKIP() << "the display is drawn by " << vendor;
  ASSERT_TRUE(window.viewer().graphics().interop) << window.viewer().graphics().interop_problem;
  for (const viewer::CanvasView view : {viewer::CanvasView{}, edges_view}) {
    EXPECT_EQ(viewer::layer_of(*window.results().snapshot, view)->memory, Memory::device);
    EXPECT_TRUE(window.viewer().painter().texture(slot_of(view)).tiles().at(0).shared);
  }
  expect_reference_on_show();
}

TEST_F(Gpu, TheFusedChainIsTimedBesideTheTotal) {
  SKIP_WITHOUT_GPU();
  Driver& window = start();
  window.until_rest();
  EXPECT_TRUE(window.says("Fused"));
  EXPECT_TRUE(window.says(time_text(window.results().survey->fused.value().median_us)));
}

TEST_F(Gpu, WithoutInteropItCopiesAndSaysSo) {
  SKIP_WITHOUT_GPU();
  EXPECT_TRUE(start({.size = Size{611, 397}, .allow_interop = false}).says("no interop"));
  EXPECT_EQ(driver->state().version().name, "tuned");
  expect_reference_on_show();
}

TEST_F(Gpu, AnImageThatDoesNotFitRunsOnTheCpuUntilAnotherComes) {
  SKIP_WITHOUT_GPU();
  const Buffer taken = take_gpu_memory_but(std::size_t{2} << 30U);
  Driver& window = start(startup_for(Operation::canny, {14000, 14000}));
  window.until_says("does not fit the GPU's free memory");
  window.until("the CPU's result", [&] { return window.results().snapshot != nullptr; });
  EXPECT_EQ(version_of(window.results().snapshot->request.settings).name, "cpu");

  window.open(io::write_picture(
      scratch / "small.png", scenes::generate_picture(scenes::Pattern::noise, {90, 60}, 0).view()));
  window.until("the small image", [&] { return window.state().image->name == "small.png"; });
  expect_reference_on_show();
  EXPECT_EQ(window.state().version().name, "tuned");
}

TEST_F(Gpu, BlockSlidersOfferOnlyAcceptedShapes) {
  SKIP_WITHOUT_GPU();
  Driver& window = start();
  window.click("Every shape");
  for (const char* version : {"naive", "tuned"}) {
    window.click(version);
    for (const char* slider : {"Width", "Height"}) {
      window.hold(window.point_in(slider));
      for (const double across : {0.0, 1.0, 0.4}) {
        window.move(window.point_in(slider, across));
        expect_reference_on_show();
      }
      window.release();
    }
    window.until_rest();
    ASSERT_TRUE(window.state().step().block);
    const BlockShape block = *window.state().step().block;
    const Grid& grid = window.results().timings->kernels.at(0).grid;
    EXPECT_EQ(grid.threads.x * grid.threads.y, static_cast<unsigned>(block.threads()));
    EXPECT_TRUE(window.says(count_text(grid.total_threads())));
  }
  window.press("g");
  EXPECT_TRUE(window.says("idle threads"));
  window.click("Where the time goes");
  const Timing upload = window.results().survey->transfers.value().upload;
  EXPECT_TRUE(window.says("Upload, pinned") && window.says(time_text(upload.median_us)));
}

TEST_F(Gpu, ASweepFillsInAndAClickAppliesAShape) {
  SKIP_WITHOUT_GPU();
  Driver& window = start(startup_for(Operation::sobel, {1920, 1080}));
  window.click("naive");
  window.press("h");
  window.until_rest();
  ASSERT_GT(window.results().survey->sweep.size(), 20U);
  for (const auto& shape : window.results().survey->sweep) EXPECT_TRUE(shape.measured);
  window.click("Shape 64x2");
  EXPECT_EQ(window.state().step().block, (BlockShape{64, 2}));
  expect_reference_on_show();
  window.move({2, 2});
  window.until_rest();
  EXPECT_TRUE(window.says("best"));
}

TEST_F(Gpu, AVersionThatRelaunchesForAgesGivesWayToTheNextChoice) {
  SKIP_WITHOUT_GPU();
  viewer::Startup startup = startup_for(Operation::canny, {2048, 2048}, {{"--blur", 0}});
  startup.pattern = scenes::Pattern::spiral;

  Driver& window = start(startup);
  window.click("naive");
  window.click("tuned");
  expect_reference_on_show();
  EXPECT_EQ(window.results().failure, "");
}

// Saves the starter with a statement added at the end of its kernel, and returns that line.
int append_to_kernel(const std::string& path, std::string source, const std::string& statement) {
  const std::size_t end = source.find("\n}", source.find("__global__")) + 1;
  const auto line =
      std::count(source.begin(), source.begin() + static_cast<std::ptrdiff_t>(end), '\n') + 1;
  io::write_file(path, source.insert(end, statement + '\n'));
  return static_cast<int>(line);
}

TEST_F(YourKernel, AnErrorShowsWithItsLineAndTheLastGoodBuildStays) {
  Driver& window = start(startup_for(Operation::sobel));
  window.click("Your own");
  window.click("Write a kernel of your own");
  window.until("the first build", [&] { return window.state().kernel.latest != nullptr; });
  const auto good = window.state().kernel.last_good;
  ASSERT_TRUE(good) << window.state().kernel.latest->log;
  const std::string path = scratch / "my_sobel.cu";
  const int line = append_to_kernel(path, text_of(path), "no_such_thing = 1;");
  window.until_says("Line " + std::to_string(line) + ": ");
  EXPECT_TRUE(window.says("no_such_thing"));
  EXPECT_EQ(window.state().kernel.last_good, good);
  EXPECT_TRUE(window.transcript().controls.contains("my_sobel.cu"));
  expect_reference_on_show();
}

TEST_F(YourKernel, IsTimedSweptAndCheckedAndItsFaultsCostAMessage) {
  SKIP_WITHOUT_GPU();
  Driver& window = start(startup_for(Operation::sobel, {611, 397}, {{"--blur", 3}}));
  window.press("ctrl+n");
  window.until("the kernel to be chosen",
               [&] { return window.state().step().user_kernel != nullptr; });
  expect_reference_on_show();
  window.press("h");
  window.until_rest();
  EXPECT_EQ(std::ranges::count(window.transcript().texts, "✓"),
            std::ssize(versions(Operation::sobel)) + 1);
  EXPECT_TRUE(window.says("best"));

  const std::string path = scratch / "my_sobel.cu";
  const std::string starter = text_of(path);
  append_to_kernel(path, starter, "if (y == 20 && x >= 30 && x < 35) out(x, y) ^= 1;");
  window.until_says("5 pixels differ, first at row 20, column 30");
  EXPECT_GT(count_on_canvas([](io::Color color) { return color.r == 255 && color.g < 60; }), 0);

  append_to_kernel(path, starter, "*reinterpret_cast<volatile int*>(8) = 1;");
  window.until("the illegal access", [&] { return !window.results().failure.empty(); });
  EXPECT_TRUE(window.says(window.results().failure));
  append_to_kernel(path, starter, "for (;;) *static_cast<volatile ks::u8*>(out.data) = 1;");
  window.until("the crash to be old news", [&] { return !window.says("crashed"); });
  // A new process starts CUDA, runs to the time limit and is torn down.
  window.until("the time limit", [&] { return window.says("never ends"); }, 20);
  window.until_rest();

  window.click(window.point_in("Sigma", 0.2));
  window.until("the ladder", [&] {
    return window.results().survey->request.settings == window.state().settings();
  });
  window.until_rest();
  EXPECT_THAT(window.results().survey->ladder.back().failure, testing::HasSubstr("never ends"));
  EXPECT_TRUE(window.results().survey->ladder.at(2).measured);

  io::write_file(path, starter);
  window.until("the mended kernel",
               [&] { return window.state().kernel.last_good->file->source == starter; });
  expect_reference_on_show();
  EXPECT_EQ(window.results().failure, "");
}

}  // namespace
}  // namespace kernelscope::test

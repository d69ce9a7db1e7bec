// The window with no display, as `view --screenshot` opens it on a server.
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <string>
#include <thread>

#include "app/viewer/graphics/gl.hpp"
#include "app/viewer/graphics/scoped_variable.hpp"
#include "app/viewer/widgets/text.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

class Offscreen : public testing::Test {
 protected:
  // Closes the window before, and returns the picture of this one at rest.
  io::Picture take_picture(viewer::Startup startup,
                           const std::optional<std::string>& display = {}) {
    shown.reset();
    const viewer::ScopedVariable x11("DISPLAY", display);
    startup.screenshot = scratch / "shot.png";
    shown.emplace(startup);
    shown->keep_transcript(&transcript);
    shown->come_to_rest();
    return shown->screenshot();
  }

  // The most that any channel of any pixel of the canvas differs by.
  int canvas_difference(const io::Picture& a, const io::Picture& b) {
    const auto canvas = transcript.controls.at("Canvas panel");
    int most = 0;
    for (auto y = static_cast<int>(canvas.top); y < static_cast<int>(canvas.bottom); ++y) {
      for (auto x = static_cast<int>(canvas.left); x < static_cast<int>(canvas.right); ++x) {
        const io::Color p = color_at(a, {x, y});
        const io::Color q = color_at(b, {x, y});
        most = std::max({most, std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)});
      }
    }
    return most;
  }

  Scratch scratch;
  viewer::Transcript transcript;
  std::optional<viewer::Viewer> shown;
};

std::string current_renderer() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

TEST_F(Offscreen, ThePictureHasEveryRungMeasuredAndChecked) {
  EXPECT_EQ(take_picture(startup_for(Operation::canny)).size, (Size{1920, 1080}));
  ASSERT_NE(shown->window().offscreen(), nullptr);
  const bool has_gpu = shown->controller().state().machine.gpu.has_value();
  const live::Survey& survey = *shown->controller().results().survey;
  int measured = 0;
  for (const Trial& rung : survey.ladder) {
    if (rung.version().on_gpu() && !has_gpu) continue;
    ASSERT_TRUE(rung.measured) << rung.version().name << ": " << rung.failure;
    ++measured;
    const bool is_chosen = &rung.version() == &shown->controller().state().version();
    const Timing timing =
        is_chosen ? shown->controller().results().timings->timing : rung.measured->timing;
    EXPECT_THAT(transcript.texts, testing::Contains(time_text(timing.median_us)));
  }
  EXPECT_EQ(measured, has_gpu ? std::ssize(versions(Operation::canny)) : 2);
  EXPECT_EQ(std::ranges::count(transcript.texts, "✓"), measured);
  EXPECT_EQ(survey.floor.has_value(), has_gpu);
}

TEST_F(Offscreen, TheCanvasIsThatOfAnXWindow) {
  const char* const display = std::getenv("DISPLAY");
  if (display == nullptr) GTEST_SKIP() << "there is no X display to compare with";
  const std::string x11 = display;
  Driver({.size = Size{64, 48}}, scratch).move({2, 2});  // so that the pointer lights nothing up
  for (const Operation operation : {Operation::canny, Operation::boxes}) {
    viewer::Startup startup = startup_for(operation);
    startup.window_size = Size{1281, 723};
    const io::Picture on_desktop = take_picture(startup, x11);
    ASSERT_EQ(shown->window().offscreen(), nullptr);
    const std::string desktop_renderer = current_renderer();
    const auto desktop_controls = transcript.controls;

    const io::Picture offscreen = take_picture(startup);
    ASSERT_NE(shown->window().offscreen(), nullptr);
    if (current_renderer() != desktop_renderer) GTEST_SKIP() << "X draws with " << desktop_renderer;
    ASSERT_EQ(offscreen.size, on_desktop.size);
    EXPECT_EQ(canvas_difference(offscreen, on_desktop), 0);
    for (const auto& [name, place] : desktop_controls) {
      EXPECT_EQ(transcript.controls.at(name).left, place.left) << name;
      EXPECT_EQ(transcript.controls.at(name).bottom, place.bottom) << name;
    }

    startup.seed = 1;
    EXPECT_GT(canvas_difference(take_picture(startup), on_desktop), 100);
  }
}

TEST_F(Offscreen, TheCudaDeviceDrawsThroughInteropWhatACopyWouldShow) {
  SKIP_WITHOUT_GPU();
  viewer::Startup startup = startup_for(Operation::canny);
  const io::Picture shared = take_picture(startup);
  if (current_renderer().starts_with("llvmpipe")) GTEST_SKIP() << shown->graphics().interop_problem;
  ASSERT_TRUE(shown->graphics().interop) << shown->graphics().interop_problem;
  EXPECT_TRUE(shown->painter().texture(slot_of(edges_view)).tiles().at(0).shared);

  startup.allow_interop = false;
  EXPECT_EQ(canvas_difference(take_picture(startup), shared), 0);
  startup.seed = 1;
  EXPECT_GT(canvas_difference(take_picture(startup), shared), 100);
}

TEST_F(Offscreen, WaitingSleepsUntilAnotherThreadWakesIt) {
  using namespace std::chrono_literals;
  const viewer::ScopedVariable x11("DISPLAY", std::nullopt);
  viewer::Window window(Size{64, 64}, viewer::OffscreenFallback{});
  const auto start = std::chrono::steady_clock::now();
  EXPECT_FALSE(window.wait(0.05));
  EXPECT_GE(std::chrono::steady_clock::now() - start, 50ms);
  const std::jthread waker([&] { window.wake(); });
  EXPECT_TRUE(window.wait(std::nullopt));
}

}  // namespace
}  // namespace kernelscope::test

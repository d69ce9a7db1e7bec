// Prints what a frame costs while a slider is dragged over a 3840x2160 image, and what an idle
// window costs. It moves the display's pointer.
//
//   window_bench [PICTURE]
#include <fmt/core.h>
#include <imgui.h>

#include <chrono>
#include <ctime>

#include "tests/app/viewer/driver.hpp"

namespace {

using namespace kernelscope;
using Clock = std::chrono::steady_clock;

double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

void print_drag(test::Driver& window, const char* slider) {
  viewer::Viewer& viewer = window.viewer();
  std::vector<double> pipeline;
  std::vector<double> textures;
  std::vector<double> drawing;
  std::vector<double> whole;
  window.hold(window.point_in(slider, 0.2));
  window.until_shown();
  for (int step = 0; step < 60; ++step) {
    const auto before = window.results().frame;
    // Straight into ImGui: waiting for xdotool would let the result arrive unobserved.
    const test::Point to = window.point_in(slider, step % 2 == 0 ? 0.1 : 0.2);
    ImGui::GetIO().AddMousePosEvent(static_cast<float>(to.x), static_cast<float>(to.y));
    viewer.draw();
    glFinish();
    viewer.window().wait(0);
    while (!viewer.controller().session().has_results()) viewer.window().wait(0.1);

    const auto start = Clock::now();
    viewer.draw();
    glFinish();
    const double drawn_us = microseconds_since(start);
    viewer.window().present();
    if (window.results().frame == before) continue;
    drawing.push_back(drawn_us);
    pipeline.push_back(window.results().frame->work_us);
    textures.push_back(viewer.painter().display_us());
    whole.push_back(pipeline.back() + drawing.back());
  }
  window.release();
  const auto median = [](const std::vector<double>& samples) {
    return detail::summarise(samples).median_us;
  };
  fmt::print(
      "dragging {:<5} {:>8.0f} us a frame: pipeline thread {:.0f}, window thread {:.0f} (textures "
      "{:.0f}); {} frames\n",
      slider, median(whole), median(pipeline), median(drawing), median(textures), whole.size());
}

void print_idle(test::Driver& window) {
  window.until_rest();
  for (int i = 0; i < 4; ++i) window.viewer().step(0.6);
  const auto frames = window.viewer().frames_drawn();
  const std::clock_t cpu = std::clock();
  const auto start = Clock::now();
  while (microseconds_since(start) < 3e6) window.viewer().step(3);
  fmt::print(
      "idle: {:.2f}% of one core, {} frames\n",
      1e8 * static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC / microseconds_since(start),
      window.viewer().frames_drawn() - frames);
}

}  // namespace

int main(int argc, char** argv) try {
  const test::Scratch scratch;
  test::Driver window({.inputs = {argv + 1, argv + argc},
                       .size = Size{3840, 2160},
                       .window_size = Size{1920, 1080}},
                      scratch);
  const Size size = window.state().image->size();
  fmt::print("canny {} on {}x{}, drawn by {}, {}\n", window.state().settings().version, size.width,
             size.height, reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
             window.viewer().graphics().interop ? "interop" : "no interop");
  for (const char* slider : {"Low", "Blur"}) print_drag(window, slider);
  print_idle(window);
} catch (const std::exception& error) {
  fmt::print(stderr, "window_bench: {}\n", error.what());
  return 1;
}

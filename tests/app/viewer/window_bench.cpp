// Prints what a frame costs while a slider is dragged over a 3840x2160 image, what an idle window
// costs, and how soon a save of a user's file shows. It moves the display's pointer.
//
//   window_bench [PICTURE]
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <map>
#include <utility>

#include "app/user_kernel/serve.hpp"
#include "tests/app/viewer/driver.hpp"

namespace {

using namespace kernelscope;
using Clock = std::chrono::steady_clock;

constexpr int steps = 100;

double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

using Samples = std::map<std::string, std::vector<double>>;

void wait_for_result(test::Driver& window) {
  while (!window.shown()) {
    window.viewer().window().wait(0.1);
    window.viewer().controller().receive();
  }
}

// A frame draws the last result and asks for the next, which shares the GPU with the drawing.
void time_frames(test::Driver& window, const char* slider, Samples& samples) {
  viewer::Viewer& viewer = window.viewer();
  window.hold(window.point_in(slider, 0.2));
  window.until_shown();
  for (int step = 0; step < steps; ++step) {
    // Straight into ImGui, because starting xdotool takes many frames' time.
    const test::Point to = window.point_in(slider, step % 2 == 0 ? 0.1 : 0.2);
    const Settings before = window.state().settings();
    ImGui::GetIO().AddMousePosEvent(static_cast<float>(to.x), static_cast<float>(to.y));
    const auto start = Clock::now();
    viewer.draw();
    glFinish();
    wait_for_result(window);
    if (window.state().settings() == before) throw Error("the slider did not move");
    samples["a whole frame, as in a drag"].push_back(microseconds_since(start));
  }
  window.release();
}

// The same work, one part at a time.
void time_parts(test::Driver& window, const char* slider, Samples& samples) {
  viewer::Viewer& viewer = window.viewer();
  for (int step = 0; step < steps; ++step) {
    viewer::Chains& chain = window.state().chains;
    if (std::string_view(slider) == "Low") {
      chain[Operation::canny].values.set("low", 51 + step % 2);
    } else {
      Values& blur = chain[Operation::blur].values;
      blur.set("size", blur["size"] == 3 ? 7 : 3);
    }
    auto start = Clock::now();
    const auto lap = [&](const char* part) {
      samples[part].push_back(microseconds_since(std::exchange(start, Clock::now())));
    };
    viewer.controller().send();
    wait_for_result(window);
    lap("alone: chain");
    viewer.draw();
    lap("alone: window");
    glFinish();
    lap("alone: window's wait for OpenGL");
    samples["alone: chain, of which steps"].push_back(window.results().snapshot->run_us);
    samples["alone: chain, of which outputs"].push_back(window.results().snapshot->keep_us);
    samples["alone: window, of which textures"].push_back(viewer.painter().display_us());
    samples["the operation's own timing"].push_back(
        window.results().timings.value().timing.median_us);
  }
}

void print_drag(test::Driver& window, const char* slider) {
  Samples samples;
  window.until_rest();
  time_frames(window, slider, samples);
  window.until_rest();
  time_parts(window, slider, samples);
  fmt::print("dragging {:<33} median us     95% us\n", slider);
  for (auto& [part, times] : samples) {
    std::ranges::sort(times);
    fmt::print("  {:<40} {:>9.0f} {:>10.0f}\n", part, times[times.size() / 2],
               times[times.size() * 19 / 20]);
  }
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

// From writing the file until its new result is on show, with its time.
void print_saves(test::Driver& window, const std::string& example) {
  window.click("Your own");
  window.click("Example: " + example);
  window.until("its step", [&] { return name_of(window.state().operation()) == example + ".cu"; });
  fmt::print("saving {:<10} ms:", example);
  for (int save = 0; save < 5; ++save) {
    window.until_rest();
    const int revision = window.state().kernel.revision;
    const auto start = Clock::now();
    std::ofstream(window.state().kernel_path, std::ios::app) << "// save " << save << '\n';
    window.until("the save", [&] {
      const auto& timings = window.results().timings;
      return window.state().kernel.revision > revision && window.shown() && timings &&
             timings->settings == window.state().settings();
    });
    fmt::print(" {:.0f}", microseconds_since(start) / 1000);
  }
  fmt::print("\n");
}

}  // namespace

int main(int argc, char** argv) try {
  user_kernel::serve_if_child(argc, argv);
  const test::Scratch scratch;
  test::Driver window({.inputs = {argv + 1, argv + argc},
                       .size = Size{3840, 2160},
                       .window_size = Size{1920, 1080}},
                      scratch);
  window.viewer().keep_transcript(nullptr);  // the controls stay where it last saw them
  const Size size = window.state().image->size();
  fmt::print("canny {} on {}x{}, drawn by {}, {}\n", window.state().version().name, size.width,
             size.height, reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
             window.viewer().graphics().interop ? "interop" : "no interop");
  for (const char* slider : {"Low", "Size"}) print_drag(window, slider);
  print_idle(window);
  if (!window.state().machine.gpu) return 0;
  window.viewer().keep_transcript(&window.transcript());
  for (const char* example : {"transpose", "histogram", "median"}) print_saves(window, example);
} catch (const std::exception& error) {
  fmt::print(stderr, "window_bench: {}\n", error.what());
  return 1;
}

// What the window's tests share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

#include "app/pipeline/compare.hpp"
#include "tests/app/viewer/driver.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::test {

class Window : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("DISPLAY") == nullptr) GTEST_SKIP() << "there is no X display";
  }

  // Closes the window before, if there is one.
  Driver& start(const viewer::Startup& startup = {.size = Size{611, 397}}) {
    driver.reset();
    return driver.emplace(startup, scratch);
  }

  Driver& start_on(const std::string& path) { return start({.inputs = {path}}); }

  // The result's texture, read back, and the boxes.
  void expect_reference_on_show() {
    driver->until_shown();
    const live::Frame& frame = *driver->results().frame;
    const pipeline::Settings& settings = frame.request.settings;
    SCOPED_TRACE(testing::Message() << name_of(settings.operation) << ' ' << settings.version);
    pipeline::Chain chain;
    chain.load(*frame.request.image->pixels);
    const pipeline::Answer expected =
        compute_answer(chain, live::with_version(frame.request, "reference"));
    EXPECT_EQ(pipeline::compare(frame.boxes, expected.boxes).description, "");
    const bool edges_on_top =
        settings.operation == Operation::boxes && has_stage(settings, Operation::canny);
    const Operation drawn = edges_on_top ? Operation::canny : settings.operation;
    const auto texture = driver->viewer()
                             .painter()
                             .texture(static_cast<std::size_t>(live::plane_of(drawn)))
                             .read_back();
    EXPECT_EQ(pipeline::compare(texture.raster(), chain.output(drawn)).description, "");
  }

  // How many of the canvas's pixels pass the test.
  int count_on_canvas(const std::function<bool(io::Color)>& passes) {
    const io::Picture shot = driver->viewer().screenshot();
    const Point from = driver->point_in("Canvas panel", 0, 0);
    const Point to = driver->point_in("Canvas panel", 1, 1);
    int count = 0;
    for (int y = from.y; y < to.y; ++y) {
      for (int x = from.x; x < to.x; ++x) count += passes(color_at(shot, {x, y})) ? 1 : 0;
    }
    return count;
  }

  Scratch scratch;
  std::optional<Driver> driver;
};

inline viewer::Startup startup_for(Operation operation, Size size = {611, 397}) {
  pipeline::Settings settings = pipeline::default_settings(operation);
  settings.version.clear();
  return {.size = size, .settings = settings};
}

inline std::string text_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace kernelscope::test

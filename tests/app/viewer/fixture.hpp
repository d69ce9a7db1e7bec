// What the window's tests share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

#include "app/chain/compare.hpp"
#include "tests/app/chain/compute_answer.hpp"
#include "tests/app/chain/operations_of.hpp"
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
    const live::Snapshot& snapshot = *driver->results().snapshot;
    const Settings& settings = snapshot.request.settings;
    SCOPED_TRACE(testing::Message()
                 << name_of(snapshot.request.operation()) << ' ' << version_of(settings).name);
    Chain chain;
    chain.load(*snapshot.request.image->pixels);
    const Answer expected = compute_answer(chain, by_reference(settings));
    EXPECT_EQ(compare(snapshot.findings.boxes, expected.findings.boxes).description, "");
    viewer::CanvasView drawn{viewer::CanvasView::Part::output, snapshot.request.chosen()};
    if (snapshot.kind() == Kind::table && settings.steps.size() > 1)
      drawn.step = edges_step(settings).value_or(settings.steps.end()[-2].id());
    const bool is_the_mask =
        settings.reads_ids() && settings.steps.size() == 1 && snapshot.kind() == Kind::table;
    const AnyView right = is_the_mask ? chain.input() : chain.output(drawn.step);
    if (is_the_mask) drawn = {viewer::CanvasView::Part::ids};
    const auto texture = driver->viewer().painter().texture(slot_of(drawn)).read_back();
    EXPECT_EQ(compare(texture.view(), right).description, "");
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

inline constexpr viewer::CanvasView edges_view{viewer::CanvasView::Part::output, Operation::canny};

inline viewer::Startup startup_for(Operation operation, Size size = {611, 397},
                                   const decltype(StepOptions::given)& options = {}) {
  return {.size = size, .chain = viewer::AskedChain{operation, {.given = options}}};
}

inline std::string text_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace kernelscope::test

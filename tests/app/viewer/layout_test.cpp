// Every panel fits, in windows of every size.
#include "tests/app/viewer/made_up_panels.hpp"

namespace kernelscope::test {
namespace {

using Layout = Window;

TEST_F(Layout, NothingIsClippedAndTheChosenStepsSlidersAreOnShow) {
  for (const Size size : {Size{1280, 720}, {1720, 900}, {3840, 2160}}) {
    Panels panels(size);
    for (const auto& [operation, source] : {std::pair{Operation::gray, "threshold"},
                                            {Operation::canny, "edges"},
                                            {Operation::threshold, "threshold"},
                                            {Operation::boxes, "threshold"},
                                            {Operation::clean, "threshold"},
                                            {Operation::measure, "threshold"},
                                            {Operation::measure, "ids"},
                                            {Operation::boxes, "ids"},
                                            {Operation::boxes, "edges"}}) {
      viewer::State state = state_for(operation, source);
      const live::Results results = made_up_results(state);
      for (int tab = 0; tab < 2; ++tab) {
        const std::string name =
            fmt::format("{}-{}-{}-{}", size.width, name_of(operation), source, tab);
        state.tab = static_cast<viewer::Tab>(tab);
        state.display.block_grid = state.tab == viewer::Tab::sweep;
        const viewer::Transcript& drawn = panels.draw(state, results);
        EXPECT_THAT(drawn.clipped, IsEmpty()) << name;
        const auto canvas = drawn.controls.at("Canvas panel");
        const float bottom =
            drawn.controls
                .at(describe(operation).output == Kind::table ? "Table panel" : "Canvas panel")
                .bottom;
        EXPECT_GT((canvas.right - canvas.left) * (bottom - canvas.top), size.pixels() * 3 / 8)
            << name;
        const auto column = drawn.controls.at("Left panel");
        const auto first = drawn.controls.at("Sliders of " + capitalised(name_of(operation)));
        EXPECT_TRUE(first.top >= column.top && first.bottom + 20 < column.bottom) << name;
        EXPECT_LT(drawn.controls.at("Height").bottom + 100, column.bottom) << name;
        panels.save(name);
      }
    }
  }
}

}  // namespace
}  // namespace kernelscope::test

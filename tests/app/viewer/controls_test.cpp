// Versions, sliders, the baseline and the layout.
#include <gmock/gmock.h>

#include "app/viewer/actions.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

using Controls = Window;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Controls, EveryVersionPutsTheReferenceInTheTexture) {
  SKIP_WITHOUT_DATA();
  Driver& window = start_on(data_file("photos/chelsea.png"));
  for (const Operation operation : operations()) {
    if (operation == Operation::boxes) window.open(data_file("masks/stardist_nuclei_u16.tif"));
    if (operation != Operation::boxes) window.click(viewer::capitalised(name_of(operation)));
    window.until("the operation", [&] { return window.state().operation == operation; });
    int number = 0;
    for (const Version* version : versions(operation)) {
      const std::string before = window.state().settings().version;
      ++number % 2 == 0 ? window.press(std::to_string(number % 10))
                        : window.click(std::string(version->name));
      const bool runs = can_run(window.state(), *version);
      ASSERT_EQ(window.state().settings().version, runs ? version->name : before);
      if (!runs) break;
      expect_reference_on_show();
    }
  }
}

TEST_F(Controls, SlidersTakeEffectWhileTheyAreHeld) {
  Driver& window = start();
  for (const char* slider : {"Low", "High", "Blur", "Low line"}) {
    const pipeline::Settings before = window.state().settings();
    const Point from = window.point_in(slider, 0.05);
    window.hold(from);
    window.move({from.x + 45, from.y});
    EXPECT_NE(window.state().settings(), before) << slider;
    expect_reference_on_show();
    window.release();
  }
}

TEST_F(Controls, APhotographGetsBoxesFromItsThresholdOrItsEdges) {
  SKIP_WITHOUT_DATA();
  Driver& window = start_on(data_file("photos/coins.png"));
  window.click("Boxes");
  expect_reference_on_show();
  EXPECT_EQ(window.results().frame->labels.threshold, 107);
  const Point line = window.point_in("Level line");
  window.drag(line, {line.x + 30, line.y});
  EXPECT_FALSE(window.state().settings().label.otsu);
  expect_reference_on_show();
  window.click("Edges");
  expect_reference_on_show();
  EXPECT_EQ(window.state().settings().blur.size, 5);
  EXPECT_GE(window.results().frame->boxes.size(), 24U);
}

TEST_F(Controls, TheLadderTimesAndChecksEveryVersionThatCanRun) {
  Driver& window = start();
  window.until_rest();
  const auto runnable = std::ranges::count_if(
      versions(Operation::canny),
      [&](const Version* version) { return can_run(window.state(), *version); });
  EXPECT_EQ(std::ranges::count(window.transcript().texts, "✓"), runnable);
  EXPECT_EQ(window.says("needs a GPU"), !window.state().machine.gpu);
  EXPECT_GT(window.results().timings->history_us.size(), 1U);

  window.press("b");
  EXPECT_TRUE(window.says("within the noise of"));
  window.press("shift+1");
  EXPECT_TRUE(window.says(" reference"));
  EXPECT_EQ(window.state().baseline->label, "reference");
  window.press("c");
  EXPECT_TRUE(window.says("gpu/canny/" + window.state().settings().version));
}

TEST_F(Controls, CopiesTheSettingsAsACommandAndAsOpenCv) {
  viewer::Startup startup = startup_for(Operation::canny);
  startup.settings->canny.low = 33;
  Driver& window = start(startup);
  window.press("ctrl+c");
  EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("kernelscope canny shapes.png"));
  EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("--low 33"));
  window.click("Copy");
  window.click("Copy as OpenCV calls");
  EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("Canny("));
}

TEST_F(Controls, TheHelpSheetListsEveryAction) {
  Driver& window = start();
  window.press("question");
  for (const viewer::Action& action : viewer::actions())
    EXPECT_TRUE(window.says(action.title)) << action.title;
  EXPECT_THAT(window.transcript().clipped, IsEmpty());
  window.press("Escape");
  EXPECT_FALSE(window.says("Quit"));
}

TEST_F(Controls, AShortcutCountsThoughCtrlIsLetGoWithinTheSameFrame) {
  Driver& window = start();
  window.send({"keydown", "ctrl"});
  window.send({"keydown", "o", "keyup", "ctrl", "keyup", "o"});
  EXPECT_EQ(window.state().dialog, viewer::Dialog::open);
  EXPECT_TRUE(window.state().display.over_picture);
}

TEST_F(Controls, AnIdleWindowDrawsNothing) {
  Driver& window = start();
  window.until_rest();
  for (int i = 0; i < 4; ++i) window.viewer().step(0.6);
  const auto frames = window.viewer().frames_drawn();
  for (int i = 0; i < 3; ++i) window.viewer().step(0.1);
  EXPECT_EQ(window.viewer().frames_drawn(), frames);
  EXPECT_FALSE(window.viewer().controller().busy());
}

TEST_F(Controls, TheWindowAnswersWhileASlowVersionRuns) {
  Driver& window = start({.pattern = io::Pattern::noise, .size = Size{64, 64}});
  window.press("1");
  window.state().wanted.origin.size = {4000, 3000};
  window.press("f");
  window.until("the large image", [&] { return window.state().image->size().width == 4000; });
  const auto before = window.results().frame;
  window.viewer().draw();
  window.viewer().draw();
  EXPECT_EQ(window.results().frame, before);
  EXPECT_TRUE(window.says("4000 × 3000"));
}

}  // namespace
}  // namespace kernelscope::test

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
  for (const Operation operation : chain_order()) {
    if (operation == Operation::boxes) window.open(data_file("masks/stardist_nuclei_u16.tif"));
    if (operation != Operation::boxes) window.use_chain(operation);
    window.until("the operation", [&] { return window.state().operation() == operation; });
    int number = 0;
    for (const Version* version : versions(operation)) {
      ++number % 2 == 0 ? window.press(std::to_string(number % 10))
                        : window.click(std::string(version->name));
      ASSERT_EQ(window.state().version().name, version->name);
      if (!can_run(window.state(), *version)) break;
      expect_reference_on_show();
    }
  }
}

TEST_F(Controls, SlidersTakeEffectWhileTheyAreHeld) {
  Driver& window = start();
  for (const char* slider : {"Low", "High", "Blur Size", "Low line"}) {
    const Settings before = window.state().settings();
    const Point from = window.point_in(slider, 0.05);
    window.hold(from);
    window.move({from.x + 60, from.y});
    EXPECT_NE(window.state().settings(), before) << slider;
    expect_reference_on_show();
    window.release();
  }
}

TEST_F(Controls, EveryParameterOfEveryStepHasAControlThatSetsIt) {
  Driver& window = start({.size = Size{97, 61}});
  for (const Operation operation : chain_order()) {
    window.use_chain(operation,
                     {operation == Operation::label ? "edges" : std::optional<std::string>()});
    window.until_shown();
    for (const Control& parameter : controls_of(operation)) {
      if (!is_read(window.state().chain(), operation, parameter)) continue;
      const double before = window.state().step().values[parameter.name];
      const auto other = std::ranges::find_if(parameter.words, [&](const auto& word) {
        return word.value != before || word.value == no_number;
      });
      const bool is_slider = other == parameter.words.end() ||
                             (parameter.type != Parameter::Type::choice &&
                              parameter.type != Parameter::Type::flag && other->value != no_number);
      window.click(
          window.point_in(capitalised(name_of(operation)) + ' ' +
                              std::string(is_slider ? parameter.label : parameter.label_of(*other)),
                          0.6));
      EXPECT_NE(window.state().step().values[parameter.name], before) << parameter.name;
      expect_reference_on_show();
    }
  }
}

TEST_F(Controls, TheLadderTimesAndChecksEveryVersionThatCanRun) {
  Driver& window = start();
  window.until_rest();
  const auto runnable = std::ranges::count_if(
      versions(Operation::canny),
      [&](const Version* version) { return can_run(window.state(), *version); });
  EXPECT_EQ(std::ranges::count(window.transcript().texts, "✓"), runnable);
  if (!window.state().machine.gpu) {
    EXPECT_THAT(
        window.transcript().texts,
        testing::Contains(testing::ContainsRegex("[Nn](o|eeds)( a| usable)? GPU")).Times(1));
  }
  EXPECT_GT(window.results().timings->history_us.size(), 1U);

  window.press("b");
  EXPECT_TRUE(window.says("within the noise of"));
  window.press("shift+1");
  EXPECT_TRUE(window.says(" reference"));
  EXPECT_EQ(window.state().baseline->label, "reference");
  window.press("c");
  EXPECT_TRUE(window.says("gpu/canny/" + std::string(window.state().version().name)));
}

TEST_F(Controls, CopiesTheSettingsAsACommandAndAsScripts) {
  Driver& window = start(startup_for(Operation::canny, {611, 397}, {{"--low", 33}}));
  window.press("ctrl+c");
  EXPECT_THAT(ImGui::GetClipboardText(),
              testing::EndsWith("&& kernelscope canny shapes.png -o canny.png --low 33"));
  window.click("Copy");
  window.click("Copy as an OpenCV script");
  EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("edges = cv2.Canny(blurred, 33, 150)"));
  window.click("Copy");
  window.click("Copy as Python package calls");
  EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("edges = ks.canny(blurred, low=33)"));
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
  Driver& window = start({.pattern = scenes::Pattern::noise, .size = Size{64, 64}});
  window.press("1");
  window.state().wanted.origin.size = {4000, 3000};
  window.press("f");
  window.until("the large image", [&] { return window.state().image->size().width == 4000; });
  const auto before = window.results().snapshot;
  window.viewer().draw();
  window.viewer().draw();
  EXPECT_EQ(window.results().snapshot, before);
  EXPECT_TRUE(window.says("4000 × 3000"));
}

}  // namespace
}  // namespace kernelscope::test

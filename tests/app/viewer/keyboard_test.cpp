// The window with no pointer, and controls that stay where they are.
#include <filesystem>

#include "app/io/output/write.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

using Keyboard = Window;

TEST_F(Keyboard, TheOpenDialogCompletesTakesArrowsAndOutlivesATypo) {
  for (const char* name : {"plates/well_a.png", "plates/well_b.png", "start.png"}) {
    io::write_picture(scratch / name,
                      scenes::generate_picture(scenes::Pattern::noise, {40, 30}).view());
  }
  Driver& window = start_on(scratch / "start.png");
  const auto expect_open = [&](const std::string& name) {
    window.until(name, [&] { return window.state().image->name == name; });
    EXPECT_EQ(window.state().dialog, viewer::Dialog::none);
  };
  window.press("ctrl+o");
  window.type("pl");
  window.press("Tab");
  window.press("Tab");
  window.type("c.png");
  window.press("Return");
  window.until_says("plates/well_c.png: No such file");
  for (int letter = 0; letter < 5; ++letter) window.press("BackSpace");
  for (const char* key : {"Down", "Down", "Return"}) window.press(key);
  expect_open("well_b.png");

  for (const char* key : {"ctrl+o", "Up", "Up", "Return"}) window.press(key);
  expect_open("start.png");
  window.press("ctrl+o");
  window.type("plates");
  window.press("ctrl+Return");
  expect_open("well_a.png");
  EXPECT_EQ(window.state().image->frames, 2U);
}

TEST_F(Keyboard, DigitsTypedIntoASliderAreItsValue) {
  Driver& window = start(startup_for(Operation::blur));
  const Version* version = &window.state().version();
  window.type_into("Size", "21");
  EXPECT_EQ(window.state().step().values["size"], 21);
  window.type_into("Size", "99");
  EXPECT_EQ(window.state().step().values["size"], 31);
  EXPECT_EQ(&window.state().version(), version);
}

TEST_F(Keyboard, TabReachesSwitchesAndSlidersAndEscapeGivesTheKeysBack) {
  Driver& window = start(startup_for(Operation::blur));
  const auto tab_to = [&](const std::string& control) {
    for (int presses = 0; window.transcript().focused != control; ++presses) {
      ASSERT_LT(presses, 80) << "Tab never reaches " << control;
      window.press("Tab");
    }
  };
  tab_to("Switch Blur");
  window.press("space");
  EXPECT_EQ(window.state().operation(), Operation::gray);
  window.press("space");
  tab_to("Size");
  window.type("9");
  window.press("Return");
  EXPECT_EQ(window.state().chains[Operation::blur].values["size"], 9);

  const Version* version = &window.state().version();
  window.press("Up");
  EXPECT_EQ(&window.state().version(), version);
  window.press("Escape");
  window.press("Up");
  EXPECT_NE(&window.state().version(), version);
  const double x = window.state().camera.x;
  window.press("shift+Right");
  EXPECT_GT(window.state().camera.x, x);
}

TEST_F(Keyboard, NoControlMovesAsAnotherComesIntoUse) {
  Driver& window = start(startup_for(Operation::threshold));
  const auto tops = [&](const char* last) {
    std::vector<float> all;
    for (const char* name : {"Level", "Otsu", "Invert", "Adaptive", last})
      all.push_back(window.place_of(name).top);
    return all;
  };
  const std::vector<float> before = tops("At least");
  window.drag(window.point_in("Adaptive", 0.02), window.point_in("Adaptive", 0.5));
  EXPECT_GT(window.state().step().values["adaptive"], 100);
  EXPECT_EQ(tops("Offset"), before);
}

}  // namespace
}  // namespace kernelscope::test

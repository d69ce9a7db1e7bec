// The window's one simple job, with real input at 1280x720, and the released settings files.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "app/io/output/output_file.hpp"
#include "app/io/output/write.hpp"
#include "app/viewer/widgets/text.hpp"
#include "tests/app/viewer/fixture.hpp"
#include "tests/released/files.hpp"

namespace kernelscope::test {
namespace {

class Released : public Window {
 protected:
  // The driver never scrolls, so whatever it reaches is on show.
  void open_toggle_and_drag(const std::vector<std::string>& versions) {
    const std::string photo =
        io::write_picture(scratch / "photo.png",
                          scenes::generate_picture(scenes::Pattern::shapes, {640, 480}, 1).view());
    Driver& window = start();
    window.open(photo);
    window.until("the photo", [&] { return window.state().image->name == "photo.png"; });
    for (const std::string& version : versions) {
      window.click(version);
      EXPECT_EQ(window.state().version().name, version);
      expect_reference_on_show();
    }
    window.drag(window.point_in("Low", 0.1), window.point_in("Low", 0.2));
    EXPECT_NEAR(window.state().step().values["low"], 100, 10);
    expect_reference_on_show();
    EXPECT_THAT(window.transcript().clipped, testing::IsEmpty());
  }

  void take_screenshot() {
    driver->until_rest();
    EXPECT_TRUE(driver->says(time_text(driver->results().timings.value().timing.median_us)));
    EXPECT_THAT(driver->transcript().clipped, testing::IsEmpty());
    driver->click("Save");
    driver->click("Save a screenshot");
    driver->until_says("Saved");
    EXPECT_EQ(io::read_picture(scratch / "kernelscope.png").size, (Size{1280, 720}));
  }

  std::string copied_options() {
    driver->until_shown();
    driver->press("ctrl+c");
    const std::string command = ImGui::GetClipboardText();
    return command.substr(command.rfind("kernelscope "));
  }
};

TEST_F(Released, OpenToggleVersionsDragAThresholdAndTakeAScreenshot) {
  open_toggle_and_drag({"reference", "cpu"});
  take_screenshot();
}

TEST_F(Released, TheSameWithGpuVersionsAndABlockShape) {
  SKIP_WITHOUT_GPU();
  open_toggle_and_drag({"tuned", "naive"});
  const BlockShape before = driver->state().block();
  driver->drag(driver->point_in("Width", 0.45), driver->point_in("Width", 0.2));
  EXPECT_LT(driver->state().block().width, before.width);
  expect_reference_on_show();
  take_screenshot();
}

TEST_F(Released, SettingsOfFormat1OpenWhole) {
  const std::string released = text_of(released_file("settings-1.json"));
  const std::string file = io::write_file(scratch / "kernelscope/settings.json", released);
  // The second run reads what the first one wrote.
  for (int run = 0; run < 2; ++run) {
    const viewer::State& state = start().state();
    EXPECT_TRUE(state.toasts.empty());
    EXPECT_EQ(copied_options(),
              "kernelscope boxes shapes.png --from threshold --weights fast --blur 11 --sigma 2.5 "
              "--threshold 70 --invert --connectivity 4");
    EXPECT_EQ(state.chains[Operation::canny].values,
              Values(Operation::canny).set("low", 120).set("high", 200).set("l2", 1));
    EXPECT_EQ(state.chains[Operation::boxes].values["background"], no_number);
    EXPECT_EQ(state.chains[Operation::blur].version, "reference");
    EXPECT_TRUE(state.display.opacity == 55 && state.display.marks.outline &&
                !state.display.over_picture);
    EXPECT_THAT(state.recent,
                testing::ElementsAre("/home/ada/photos/cat.png", "/home/ada/masks/zellen é.tif"));
  }
  driver.reset();
  // One chain has room for one blur, and the others stay in the file.
  const auto kept = nlohmann::json::parse(text_of(file)).at("format_1");
  for (const char* operation : {"gray", "blur", "sobel", "canny", "label", "boxes"}) {
    EXPECT_EQ(kept.at(operation), nlohmann::json::parse(released).at(operation));
  }
}

TEST_F(Released, SettingsOfFormat1ReopenEachOperationAsItWasLeft) {
  nlohmann::json settings = nlohmann::json::parse(text_of(released_file("settings-1.json")));
  const auto reopen = [&](const char* operation) {
    driver.reset();
    settings["operation"] = operation;
    io::write_file(scratch / "kernelscope/settings.json", settings.dump());
    start();
    return copied_options();
  };
  EXPECT_EQ(reopen("canny"),
            "kernelscope canny shapes.png -o canny.png --weights fast --blur 7 --sigma 2.5 --low "
            "120 --high 200 --l2");
  EXPECT_EQ(reopen("blur"),
            "kernelscope blur shapes.png -o blur.png --weights fast --blur 9 --sigma 2.5 --kernel "
            "reference");
  settings["boxes"]["from"] = "ids";
  EXPECT_EQ(reopen("boxes"), "kernelscope boxes shapes.png --background none");
}

TEST_F(Released, SettingsOfFormat2OpenWhole) {
  io::write_file(scratch / "kernelscope/settings.json", text_of(released_file("settings-2.json")));
  for (int run = 0; run < 2; ++run) {
    const viewer::State& state = start().state();
    EXPECT_TRUE(state.toasts.empty());
    EXPECT_EQ(copied_options(),
              "kernelscope measure shapes.png --from threshold --weights fast --blur 7 --sigma 1.5 "
              "--adaptive 51 --offset -5 --morph close --morph-size 5 --morph-shape disc --holes "
              "all --specks 20 --clear-border --connectivity 4");
    EXPECT_EQ(state.chains[Operation::canny].values,
              Values(Operation::canny).set("low", 20).set("high", 60).set("l2", 1));
    EXPECT_EQ(state.chains[Operation::threshold].values["level"], 70);
    EXPECT_EQ(state.chains[Operation::boxes].values["background"], 7);
    EXPECT_EQ(state.chains[Operation::blur].version, "reference");
    EXPECT_TRUE(state.display.opacity == 55 && state.display.marks.outline &&
                state.display.removed && !state.display.over_picture);
    ASSERT_THAT(state.recent,
                testing::ElementsAre("/home/ada/pebbles.png", "/home/ada/zellen é.tif"));
    EXPECT_EQ(state.presets.at(state.recent[0]), read_preset(released_file("presets/count.json")));
    EXPECT_EQ(state.presets.at(state.recent[1]), read_preset(released_file("presets/mask.json")));
    viewer::Chains for_masks = state.chains;
    for_masks.input = Kind::ids;
    EXPECT_THAT(for_masks.running(), testing::ElementsAre(Operation::label, Operation::measure));
  }
}

TEST_F(Released, LevelsFromSettingsKeepTheirMappingOnADeepFileAndInAPreset) {
  const std::string deep = io::write_file(scratch / "deep.pgm", "P2 3 1 65535 2048 2100 4095");
  for (const char* settings : {"settings-1.json", "settings-2.json"}) {
    driver.reset();
    io::write_file(scratch / "kernelscope/settings.json", text_of(released_file(settings)));
    for (int run = 0; run < 2; ++run) {
      Driver& window = start();
      window.open(deep);
      window.until("the file", [&] { return window.state().image->name == "deep.pgm"; });
      EXPECT_THAT(copied_options(), testing::EndsWith(" --range full"));
      const auto* const pixels =
          static_cast<const std::uint8_t*>(window.state().image->pixels->data);
      EXPECT_THAT(std::span(pixels, 3), testing::ElementsAre(128, 131, 255));
    }
  }
  const std::string saved =
      write_preset(scratch / "saved.json", read_preset(released_file("presets/count.json")),
                   io::Existing::replace);
  EXPECT_EQ(read_preset(saved).reading.to_bytes, io::ToBytes::by_full_range);
}

}  // namespace
}  // namespace kernelscope::test

// Deep pictures in the window: stored values, contrast, channels and units.
#include <fmt/core.h>

#include <filesystem>

#include "app/base/text.hpp"
#include "tests/app/viewer/counting_fixture.hpp"

namespace kernelscope::test {
namespace {

class DeepCount : public Count {
 protected:
  // A script in which `a` has 200 pixels of 1 and 320 of 2, and `save` writes a TIFF here.
  void make(const std::string& script) {
    Terminal().run_python(fmt::format(R"(import tifffile
def save(name, *more, **named): tifffile.imwrite({} + '/' + name, *more, **named)
a = np.zeros((48, 64), np.uint16)
a[4:14, 6:26], a[24:40, 36:56] = 1, 2
{})",
                                      json_string(std::filesystem::absolute(scratch / "").string()),
                                      script));
  }

  void SetUp() override {
    Count::SetUp();
    if (!IsSkipped()) {
      SKIP_BECAUSE(Terminal().missing_python());
    }
  }

  Driver& start_measuring(const std::string& name, const std::string& source = "threshold") {
    viewer::Startup startup = startup_for(Operation::measure);
    startup.chain->options.source = source;
    startup.inputs = {std::filesystem::absolute(scratch / name)};
    return start(startup);
  }

  const Objects& objects() {
    driver->until_shown();
    return driver->results().snapshot->table.objects;
  }

  io::Color shown_at(int x, int y) {
    driver->until_shown();
    return color_at(driver->viewer().screenshot(), driver->point_of_pixel(x, y));
  }
};

TEST_F(DeepCount, LevelsAndTheCursorAreInStoredValuesAndContrastChangesNoResult) {
  make("save('a.tif', np.choose(a, [33000, 33200, 34000]).astype(np.uint16))");
  Driver& window = start_measuring("a.tif");
  window.type_into("Level", "33500");
  EXPECT_EQ(count(), 1);
  window.type_into("Level", "33100");
  EXPECT_EQ(count(), 2);
  window.until_says("34,000");
  window.move(window.point_of_pixel(10, 8));
  window.until_says("33200");
  expect_one_table("a-measure.csv");

  window.click("Sliders of Gray");
  EXPECT_EQ(shown_at(10, 8).g, 51);
  const auto image = window.state().image;
  window.type_into("White at", "33400");
  EXPECT_NEAR(shown_at(10, 8).g, 127.5, 0.5);
  EXPECT_EQ(window.state().image, image);
  EXPECT_FALSE(preset_of(window.state()).reading.range);
}

TEST_F(DeepCount, BlackAndWhiteMapThePictureOnlyForAChainThatNeeds8Bits) {
  make("save('a.tif', np.choose(a, [600, 1200, 3150]).astype(np.uint16))");
  Driver& window = start_measuring("a.tif");
  window.click("The chain for edges");
  window.until("8 bits", [&] { return window.shown() && window.state().image->picture.mapping; });
  window.type_into("Black at", "600");
  window.type_into("White at", "3150");
  window.until("the range", [&] {
    return window.shown() && window.state().image->picture.mapping->span == 2550;
  });
  EXPECT_EQ(channel_at(*window.state().image->pixels, 10, 8), 60);
  EXPECT_TRUE(holds(copied("ctrl+c"), " --range 600,3150"));
  window.click("The chain for counting");
  window.until("16 bits", [&] { return window.shown() && window.state().image->is_deep(); });
  EXPECT_EQ(objects().measures.back().max, 3150);
  EXPECT_FALSE(holds(copied("ctrl+c"), "--range"));
}

TEST_F(DeepCount, FloatsTakeALevelWithAFractionAndTheNextFileOneOfItsOwn) {
  make(
      "p = np.choose(a, [-2, 0.25, 0.75]).astype(np.float32); p[0, 0] = np.nan\n"
      "save('a.tif', p); save('b.tif', (np.indices((48, 64)).sum(0) + a * 50).astype(np.uint8))");
  Driver& window = start_measuring("a.tif");
  window.type_into("Level", "0.25");
  EXPECT_EQ(count(), 1);
  EXPECT_EQ(objects().measures.at(0).mean, 0.75);
  window.type_into("Level", "-3");
  EXPECT_EQ(objects().boxes.at(0).area, 64U * 48 - 1);
  expect_one_table("a-measure.csv");
  window.open(scratch / "b.tif");
  window.until_says("does not suit this picture's depth");
  EXPECT_EQ(window.state().chains[Operation::threshold].values["level"], no_number);
}

TEST_F(DeepCount, AChannelIsChosenByNumberAndAPixelSizeStaysWithItsFile) {
  make(
      "both = np.stack([np.choose(a, [0, 1000, 0]), np.choose(a, [0, 3000, "
      "500])]).astype(np.uint16)\n"
      "save('a.tif', both, imagej=True, resolution=(2, 2), metadata={'axes': 'CYX', 'unit': "
      "'um'})\n"
      "save('b.tif', both[1] + np.arange(64, dtype=np.uint16))");
  Driver& window = start_measuring("a.tif");
  window.type_into("Level", "100");
  EXPECT_EQ(count(), 1);
  window.click("2");
  window.until("the channel", [&] { return window.shown() && window.state().image->frames == 1; });
  EXPECT_EQ(count(), 2);
  EXPECT_EQ(objects().channels.at(0).at(0).mean, 1000);
  EXPECT_EQ(objects().channels.at(1).at(1).mean, 500);
  window.until_says("520 pixels in all, or 130 um²");
  window.until_says("area um²");
  expect_one_table("a-measure.csv");

  window.type_into("Pixel size", "2mm");
  window.until_says("area mm²");
  window.open(scratch / "b.tif");
  window.until_says("area px");
  EXPECT_FALSE(window.state().table.pixel_size);
}

TEST_F(DeepCount, ARungOf8BitsSaysSoAndCannotBeChosen) {
  make("save('a.tif', a * 900 + np.arange(64, dtype=np.uint16))");
  viewer::Startup startup = startup_for(Operation::blur);
  startup.inputs = {scratch / "a.tif"};
  Driver& window = start(startup);
  window.until_rest();
  EXPECT_TRUE(window.says("8 bits only"));
  EXPECT_FALSE(can_choose(window.state(), find_version(Operation::blur, "separable")));
  expect_reference_on_show();
}

}  // namespace
}  // namespace kernelscope::test

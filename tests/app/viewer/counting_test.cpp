// From a photo to a table in the window, and taking that table elsewhere.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/base/text.hpp"
#include "app/io/output/write.hpp"
#include "tests/app/viewer/counting_fixture.hpp"

namespace kernelscope::test {
namespace {

TEST_F(Count, ReachesTheTwentyFourCoins) {
  SKIP_WITHOUT_DATA();
  Driver& window = start();
  window.open(data_file("photos/coins.png"));
  window.until_says("coins.png");
  window.click("The chain for counting");
  window.type_into("Adaptive", "101");
  window.type_into("Offset", "-15");
  window.type_into("Specks", "200");
  window.click("Step Measure");
  EXPECT_EQ(count(), 24);
  // The mean area, and its deviation.
  for (const char* words : {"24 objects", "39,080 pixels in all", "1628", "518.7"})
    window.until_says(words);
  EXPECT_TRUE(
      copied("ctrl+c").ends_with("coins.png --from threshold --watershed --blur 5 --adaptive 101 "
                                 "--offset -15 --holes all --specks 200"));
  expect_one_table("coins-measure.csv");
  // A coin that took a strip of the background would be far from round.
  for (const Measures& coin : window.results().snapshot->table.objects.measures)
    EXPECT_GT(coin.circularity, 0.85);

  window.press("ctrl+p");
  window.until_rest();
  const std::string coins = std::filesystem::canonical(data_file("photos/coins.png"));
  EXPECT_EQ(records_of(printed_by(fmt::format("kernelscope run {} {}", scratch / "coins-chain.json",
                                              coins)))
                .size(),
            24U);
  start().use_chain(Operation::sobel);
  driver->open(scratch / "coins-chain.json");
  EXPECT_EQ(driver->state().operation(), Operation::measure);
  driver->use_chain(Operation::sobel);
  driver->open(coins);
  driver->until("the file's own settings",
                [&] { return driver->says("coins.png") && count() == 24; });
}

TEST_F(Count, LabelFindsEveryNucleusOfAMaskAndMeasuresItsPhoto) {
  SKIP_WITHOUT_DATA();
  const std::string nuclei = std::filesystem::absolute(data_file("masks/stardist_nuclei_u16"));
  Driver& window = start({.inputs = {nuclei + ".tif"}, .photo = nuclei + ".photo.tif"});
  window.add_step("Label", "");
  window.click("Remove Boxes");
  EXPECT_EQ(count(), 125);
  window.add_step("Measure", "Label");
  window.click("Pixel size");
  window.type("0.65um");
  window.press("Return");
  window.type_into("Least area", "300");
  window.press("k");
  window.drag(window.point_of_pixel(40, 50), window.point_of_pixel(400, 300));
  window.until("the crop", [&] { return window.state().image->wanted.crop.has_value(); });
  window.until_rest();
  const Area crop = *window.state().wanted.crop;
  EXPECT_NEAR(crop.x, 40, 3);
  EXPECT_NEAR(crop.size.height, 250, 3);
  EXPECT_EQ(window.state().image->size(), crop.size);
  EXPECT_TRUE(window.results().snapshot->table.objects.has_intensity);
  window.until_says("areas in um²");
  expect_one_table("stardist_nuclei_u16-measure.csv");
  window.move({2, 2});
  window.press("shift+k");
  window.until_says("512 × 512");
}

TEST_F(Count, AreasChooseTheObjectsAndTheRestCanShowDimmed) {
  Driver& window = start_on(write_squares("squares.png"));
  window.add_step("Label", "");
  window.click("Step Boxes");
  EXPECT_EQ(count(), 5);
  window.type_into("Most area", "16");
  window.until_says("objects of 5");
  // The line's place is the area's logarithm, and the other line lies just above 16.
  const Point least = window.point_in("Least area line");
  window.drag(least,
              {(least.x + window.point_in("Most area line").x) * 2 / 5 + least.x / 5, least.y});
  EXPECT_EQ(count(), 3);
  EXPECT_EQ(window.results().snapshot->table.names, (std::vector<std::uint32_t>{9, 7, 7}));

  const auto at_largest = [&] {
    return color_at(window.viewer().screenshot(), window.point_of_pixel(87, 22));
  };
  window.move({2, 2});
  EXPECT_EQ(at_largest(), io::Color{});
  window.press("d");
  EXPECT_NEAR(at_largest().g, 90, 15);
}

TEST_F(Count, DimmingIsOfferedOnceAStepCanRemoveObjects) {
  Driver& window = start({.size = Size{611, 397}, .window_size = Size{1920, 1080}});
  window.click("Overlay");
  EXPECT_FALSE(window.says("Dim what was removed"));
  window.use_chain(Operation::clean);
  window.until_says("Dim what was removed");
}

TEST_F(Count, UndoAndRedoTakeADragAsOneStep) {
  Driver& window = start();
  const Settings first = window.state().chain();
  window.hold(window.point_in("High", 0.5));
  window.move(window.point_in("High", 0.7));
  window.move(window.point_in("High", 0.9));
  window.release();
  const Settings dragged = window.state().chain();
  window.click("The chain for counting");
  window.press("ctrl+z");
  EXPECT_EQ(window.state().chain(), dragged);
  EXPECT_EQ(window.state().operation(), Operation::canny);
  window.press("ctrl+z");
  window.press("ctrl+z");
  EXPECT_EQ(window.state().chain(), first);
  window.press("ctrl+shift+z");
  EXPECT_EQ(window.state().chain(), dragged);
  window.click("Switch Blur");
  window.press("ctrl+shift+z");
  EXPECT_FALSE(runs(window.state().chain(), Operation::measure));
}

TEST_F(Count, TheWipeShowsThePinnedResultAndWhatChanged) {
  Driver& window = start_on(write_squares("squares.png"));
  window.click("As picture");
  window.until_shown();
  window.use_chain(Operation::label);
  window.type_into("Level", "0");
  EXPECT_EQ(count(), 5);
  window.until_rest();
  window.press("b");
  window.type_into("Level", "7");
  window.press("w");
  window.until_says("50 pixels changed  ·  5 → 2 objects");
  const auto is_coloured = [&] {
    const io::Color color = color_at(window.viewer().screenshot(), window.point_of_pixel(87, 22));
    return color.r != color.g || color.g != color.b;
  };
  EXPECT_FALSE(is_coloured());
  for (int press = 0; press < 10; ++press) window.press("ctrl+Right");
  EXPECT_TRUE(is_coloured());
}

TEST_F(Count, EveryFramesTableIsExportedInTheBackgroundOrCancelled) {
  for (int frame = 0; frame < 3; ++frame) write_squares(fmt::format("clip/{}.png", frame));
  io::write_file(scratch / "clip/3.png", "no image");
  Driver& window = start_on(scratch / "clip");
  window.click("The chain for counting");
  window.type_into("Least area", "6");
  window.until_shown();
  window.click("Export");
  window.click("Every frame, as CSV");
  window.until_says("with 3 frames. It lacks 1 that failed");
  EXPECT_EQ(text_of(scratch / "clip-measure.csv"),
            Terminal().shell(copied("ctrl+c") + " --format csv").out);
  EXPECT_EQ(lines_of(text_of(scratch / "clip-measure.csv")).size(), 7U);

  // Far more work than can end before the click.
  io::write_picture(scratch / "long/0.png",
                    scenes::generate_picture(scenes::Pattern::noise, {1500, 1000}).view());
  for (int frame = 1; frame < 4000; ++frame) {
    std::filesystem::create_hard_link(scratch / "long/0.png",
                                      scratch / fmt::format("long/{}.png", frame));
  }
  viewer::Startup startup = startup_for(Operation::measure, {}, {{"--threshold", 254}});
  startup.chain->options.source = "threshold";
  startup.inputs = {scratch / "long"};
  start(startup).press("ctrl+shift+e");
  driver->until_says("of 4,000");
  driver->press("ctrl+q");
  EXPECT_TRUE(driver->says("An export is under way") && !driver->viewer().closing());
  driver->press("Escape");
  EXPECT_TRUE(driver->state().machine.gpu || BusyCores::exist());
  driver->click("Export progress");
  driver->until_says("cancelled");
  EXPECT_FALSE(std::filesystem::exists(scratch / "long-measure.csv"));

  driver->press("ctrl+shift+e");
  driver->press("ctrl+q");
  driver->click("Quit when it is done");
  EXPECT_FALSE(driver->viewer().closing());
  driver->click("Export progress");
  driver->until("the window to close", [&] { return driver->viewer().closing(); });
}

TEST_F(Count, EachMaskOfAFolderIsMeasuredOnItsOwnPhotoAndExportedSo) {
  for (const int well : {1, 2, 3}) {
    write_squares(fmt::format("masks/well{}.png", well));
    Pixels photo = paint({100, 60}, [&](int, int) { return 50 * well; });
    if (well < 3) io::write_ids(scratch / fmt::format("photos/well{}.png", well), photo.view());
  }
  Driver& window = start({.inputs = {scratch / "masks"}, .photo = scratch / "photos/well2.png"});
  window.click("The chain for counting");
  for (const double mean : {50, 100}) {
    window.until_rest();
    EXPECT_EQ(window.results().snapshot->table.objects.measures.at(0).mean, mean);
    window.press("Right");
  }
  window.until_rest();
  EXPECT_FALSE(window.results().snapshot->table.objects.has_intensity);
  EXPECT_TRUE(window.says("well3.png: "));
  window.press("Home");
  window.until_rest();
  window.press("ctrl+shift+e");
  window.until_says("with 2 frames. It lacks 1 that failed");
  const std::string table = text_of(scratch / "masks-measure.csv");
  EXPECT_EQ(records_of(table).back().at("mean"), "100");
  EXPECT_EQ(table, Terminal().shell(copied("ctrl+c") + " --format csv").out);
}

TEST_F(Count, APresetAndUndoKeepTheChannel) {
  const io::Picture pebbles = scenes::generate_picture(scenes::Pattern::pebbles, {400, 300});
  Driver& window = start_on(io::write_picture(scratch / "a.png", pebbles.view()));
  window.click("The chain for counting");
  window.until_rest();
  const std::vector<Box> in_gray = window.results().snapshot->table.boxes;
  window.click("B");
  window.until_rest();
  EXPECT_NE(window.results().snapshot->table.boxes, in_gray);
  window.press("ctrl+p");
  expect_one_table("a-measure.csv");
  EXPECT_EQ(
      printed_by(fmt::format("kernelscope run {} {}", scratch / "a-chain.json", scratch / "a.png")),
      text_of(scratch / "a-measure.csv"));
  window.press("ctrl+z");
  window.until_rest();
  EXPECT_EQ(window.results().snapshot->table.boxes, in_gray);
}

TEST_F(Count, SaveAsEnlargesTheOverlayAndAsksBeforeItReplaces) {
  Driver& window = start_on(write_squares("squares.png"));
  const auto save = [&](const std::string& name) {
    window.press("ctrl+alt+s");
    window.type(scratch / name);
    window.press("Tab");
    window.type("1000");
    window.press("Return");
  };
  save("figure.png");
  window.until_says("Saved ");
  const io::Picture figure = io::read_picture(scratch / "figure.png");
  ASSERT_EQ(figure.size, (Size{1000, 600}));
  // The far corner of the largest square's box, and the pixel beyond it.
  EXPECT_EQ(color_at(figure, {899, 249}), io::id_color(5));
  EXPECT_EQ(color_at(figure, {900, 250}), io::Color{});

  io::write_file(scratch / "mine.png", "mine");
  save("mine.png");
  window.until_says("That file exists");
  EXPECT_EQ(text_of(scratch / "mine.png"), "mine");
  window.press("Escape");
  save("squares.png");
  window.until_says("open as the input");
  window.press("Escape");

  const std::string photo = io::write_ids(scratch / "photo.png", noise({100, 60}, 1).view());
  save("photo.png");
  window.until_says("may be this mask's photo");
  window.press("Return");
  window.press("Escape");
  EXPECT_EQ(io::read_picture(photo).size, (Size{100, 60}));
  save("figure.png");
  window.until_says("That file exists");
}

TEST_F(Count, MeasureCountsTheRegionsOfABlackAndWhiteMaskAndOfNoOther) {
  Pixels white = paint({100, 60}, [](int x, int y) { return x % 20 < 9 && y < 9 ? 255 : 0; });
  Driver& window = start_on(io::write_ids(scratch / "white.png", white.view()));
  EXPECT_EQ(count(), 1);
  window.click("The chain for counting");
  EXPECT_EQ(count(), 5);
  window.open(write_squares("squares.png"));
  window.until_says("squares.png");
  EXPECT_EQ(count(), 3);
  window.open(scratch / "white.png");
  window.until("the regions", [&] { return window.says("white.png") && count() == 5; });
  window.click("Switch Label");
  EXPECT_EQ(count(), 1);
  expect_one_table("white-measure.csv");
}

TEST_F(Count, AMaskTurnsWithItsPhotoWhoseColourTableChangesNoValue) {
  Terminal terminal;
  SKIP_BECAUSE(terminal.missing_image_modules());
  terminal.run_python(fmt::format(R"(import PIL.Image, tifffile
ids = np.zeros((60, 100), np.uint8)
ids[5:20, 10:30], ids[30:50, 40:90] = 1, 2
tags = PIL.Image.Exif()
tags[274] = 6
PIL.Image.fromarray(ids).save("{0}/mask.png", exif=tags)
PIL.Image.fromarray(100 * ids).save("{0}/photo.png", exif=tags)
PIL.Image.fromarray(ids).save("{0}/plain.png")
tifffile.imwrite("{0}/white.tif", 100 * ids, photometric="miniswhite")
)",
                                  scratch.path()),
                      Terminal::system_python());
  for (const auto& [mask, photo] : {std::pair("mask", "photo.png"), {"plain", "white.tif"}}) {
    Driver& window =
        start({.inputs = {scratch / fmt::format("{}.png", mask)}, .photo = scratch / photo});
    window.click("The chain for counting");
    window.until("the means", [&] {
      const Objects& objects = window.results().snapshot->table.objects;
      return objects.has_intensity && objects.measures.at(1).mean == 200;
    });
    EXPECT_TRUE(std::ranges::none_of(
        window.state().toasts, [](const viewer::Toast& toast) { return toast.message.is_error; }));
    expect_one_table(fmt::format("{}-measure.csv", mask));
  }
}

}  // namespace
}  // namespace kernelscope::test

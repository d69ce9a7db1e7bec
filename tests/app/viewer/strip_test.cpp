// Making a chain in the strip, by the pointer and by the keys.
#include <gmock/gmock.h>

#include "tests/app/viewer/fixture.hpp"

#include "app/io/output/write.hpp"
#include "app/viewer/widgets/text.hpp"

namespace kernelscope::test {
namespace {

using enum Operation;
using Ids = std::vector<StepId>;
using ChainStrip = Window;

TEST(Chains, NoEditLeavesAChainThatCannotRun) {
  viewer::State state = viewer::initial_state({});
  std::size_t longest = 0;
  for (std::uint32_t edit = 0; edit < 3000; ++edit) {
    const auto random = [&](std::uint32_t which, std::size_t count) {
      return scramble(edit, which, 2) % count;
    };
    const Ids order = state.chains.strip().order;
    const StepId id = order[random(0, order.size())];
    const std::size_t place = random(1, order.size() + 1);
    const std::size_t kind = random(2, 12);
    if (kind < 8) add_step(state, place, operations()[random(3, operations().size())]);
    if (kind == 8) move_step(state, id, place);
    if (kind == 9) switch_step(state, id);
    if (kind == 10) remove_step(state, id);
    if (kind == 11) read_as_mask(state, random(3, 4) == 0);
    ASSERT_NO_THROW(validate(state.settings())) << edit;
    ASSERT_NO_THROW(validate(state.chain())) << edit;
    longest = std::max(longest, order.size());
  }
  EXPECT_EQ(longest, most_steps);
}

TEST_F(ChainStrip, ShowsOnlyItsStepsAndOffersThoseThatFit) {
  Driver& window = start();
  const auto& controls = window.transcript().controls;
  EXPECT_FALSE(controls.contains("Step Sobel") || controls.contains("Remove Gray"));
  window.click("Add after Blur");
  for (const Operation operation : operations()) {
    const bool reads_gray = describe(operation).inputs.front() == Kind::gray;
    EXPECT_EQ(window.says(std::string(presentation_of(operation).purpose)), reads_gray)
        << name_of(operation);
  }
  EXPECT_THAT(window.transcript().clipped, testing::IsEmpty());
  window.click("Add Sobel");
  window.click("Remove Canny");
  window.add_step("Threshold", "Sobel");
  window.add_step("Morph", "Threshold");
  window.add_step("Morph", "Morph");
  window.click("Morph 2 Close");
  EXPECT_EQ(window.state().running(), (Ids{gray, blur, sobel, threshold, morph, {morph, 1}}));
  EXPECT_NE(window.state().chains[morph].values, window.state().step().values);
  expect_reference_on_show();
  EXPECT_TRUE(window.says("MORPH 2 LADDER"));
}

TEST_F(ChainStrip, WatershedAndLabelTakeEachOthersPlace) {
  Driver& window = start();
  window.click("The chain for boxes");
  window.add_step("Watershed", "Clean");
  EXPECT_EQ(window.state().running(), (Ids{gray, blur, threshold, clean, watershed, boxes}));
  EXPECT_TRUE(window.says("Tolerance"));
  expect_reference_on_show();
  window.add_step("Label", "Watershed");
  EXPECT_EQ(window.state().running(), (Ids{gray, blur, threshold, clean, label, boxes}));
}

TEST_F(ChainStrip, AStepIsDraggedOnlyToWhereItFitsAndOthersWaitForOneThatIsOff) {
  Driver& window = start();
  window.click("The chain for boxes");
  const Ids ready = window.state().running();
  window.drag(window.point_in("Step Blur"), window.point_in("Step Label", 0.9));
  EXPECT_EQ(window.state().running(), ready);
  window.add_step("Morph", "Threshold");
  window.drag(window.point_in("Step Morph"), window.point_in("Switch Blur", 0));
  EXPECT_EQ(window.state().running(), (Ids{gray, morph, blur, threshold, clean, label, boxes}));

  window.click("Step Boxes");
  window.click("Switch Threshold");
  EXPECT_EQ(window.state().operation(), blur);
  EXPECT_EQ(std::ranges::count(window.transcript().texts, "idle"), 3);
  expect_reference_on_show();
  window.press("ctrl+z");
  EXPECT_EQ(window.state().operation(), boxes);
}

TEST_F(ChainStrip, TheKeysAddMoveSwitchAndRemove) {
  Driver& window = start();
  for (const char* key : {"Prior", "n"}) window.press(key);
  const std::vector<Operation> offers = window.state().chains.offers_at(2);
  for (auto offer = offers.begin(); *offer != sobel; ++offer) window.press("Down");
  window.press("Return");
  EXPECT_EQ(window.state().running(), (Ids{gray, blur, sobel, canny}));
  for (const char* key : {"ctrl+Prior", "ctrl+Prior"}) window.press(key);
  EXPECT_EQ(window.state().running(), (Ids{gray, sobel, blur, canny}));
  for (const char* key : {"e", "ctrl+Next"}) window.press(key);
  EXPECT_EQ(window.state().running(), (Ids{gray, blur, canny}));
  window.press("e");
  EXPECT_EQ(window.state().running(), (Ids{gray, blur, sobel, canny}));
  for (const char* key : {"Delete", "Delete", "Delete"}) window.press(key);
  EXPECT_EQ(window.state().running(), (Ids{gray, canny}));
}

TEST_F(ChainStrip, BoxesAndCountFindEveryPebbleOfTheOpeningScene) {
  constexpr Size size{1920, 1080};
  const io::Mask truth = scenes::generate_mask(scenes::Pattern::pebbles, size);
  Boxes finder(size, 1024, {.version = "cpu"});
  finder(truth.view());
  const auto pebbles = std::ssize(finder.download());
  Driver& window = start({.pattern = scenes::Pattern::pebbles, .size = size});
  for (const char* chain : {"The chain for boxes", "The chain for counting"}) {
    window.click(chain);
    window.until_shown();
    EXPECT_EQ(window.results().snapshot->count(), pebbles) << chain;
  }
  viewer::Startup labelling = startup_for(label, size);
  labelling.pattern = scenes::Pattern::pebbles;
  window.click("The chain for edges");
  EXPECT_EQ(window.state().running(), (Ids{gray, blur, canny}));
  EXPECT_GE(start(labelling).results().snapshot->count(), pebbles);
}

TEST_F(ChainStrip, NoSliderMovesWithTheChoiceAndTheCountFollowsAThresholdsDrag) {
  Driver& window = start({.pattern = scenes::Pattern::pebbles, .size = Size{611, 397}});
  window.click("The chain for counting");
  const float level = window.place_of("Level").top;
  for (const char* step : {"Step Gray", "Step Measure", "Step Threshold"}) {
    window.click(step);
    EXPECT_EQ(window.place_of("Level").top, level) << step;
  }
  EXPECT_LE(window.place_of("Pixel size").bottom, window.place_of("Left panel").bottom);
  window.until_says("objects after Measure");
  window.hold(window.point_in("Level", 0.5));
  window.move(window.point_in("Level", 1));
  window.until("no object", [&] { return window.results().whole->count() == 0; });
  window.release();
  window.until_rest();
  EXPECT_THAT(window.transcript().texts,
              testing::IsSupersetOf({"0", "255", "objects after Measure"}));
}

TEST_F(ChainStrip, ATagShowsOnlyWhereItHasRoomAndHasASwitch) {
  Pixels ids = paint({200, 100}, [](int x, int y) {
    return x == 50 && y == 50 ? 2 : x < 100 ? 1 : x > 120 && y > 20 ? 3 : 0;
  });
  Driver& window = start_on(io::write_ids(scratch / "ids.png", ids.view()));
  window.click("The chain for counting");
  window.until_rest();
  const auto& controls = window.transcript().controls;
  EXPECT_TRUE(controls.contains("Tag 3"));
  EXPECT_FALSE(controls.contains("Tag 1") || controls.contains("Tag 2"));
  // An outline leaves the inside of an object as it is.
  EXPECT_EQ(color_at(window.viewer().screenshot(), window.point_of_pixel(20, 20)), io::Color{});
  window.press("d");
  EXPECT_NE(color_at(window.viewer().screenshot(), window.point_of_pixel(20, 20)), io::Color{});
  window.click("Overlay");
  window.click("Draw number tags");
  EXPECT_FALSE(controls.contains("Tag 3"));
}

TEST_F(ChainStrip, TextWrapsOnlyAtSpacesAndAScreenshotHasNoToast) {
  Driver& window = start();
  const float width = viewer::width_of("about 1,234.");
  EXPECT_EQ(viewer::broken_at_spaces("about 1,234.5 of", viewer::type::body, width),
            "about\n1,234.5 of");
  window.press("ctrl+c");
  EXPECT_TRUE(window.says("Copied"));
  window.viewer().screenshot();
  EXPECT_FALSE(window.says("Copied"));
}

}  // namespace
}  // namespace kernelscope::test

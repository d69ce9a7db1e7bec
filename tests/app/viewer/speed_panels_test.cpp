// What the ladder and the timings say, and the advice that they give.
#include "tests/app/viewer/made_up_panels.hpp"

namespace kernelscope::test {
namespace {

using SpeedPanels = Window;

TEST_F(SpeedPanels, TheSpeedPanelsTellWhatWasMeasured) {
  Panels panels({1920, 1080});
  viewer::State state = state_for(Operation::canny, "edges");
  live::Results results = made_up_results(state);
  std::vector<KernelReport>& kernels = results.timings->kernels;
  kernels[0].grid = tile_grid(made_up_size, {32, 8}, {512, 32});
  kernels[0].grid.pixel_bytes = 3;
  kernels[0].total_us = 15;
  kernels[1].grid.shaped = true;
  kernels[1].facts = {28, 0, 0, 8, 1, KernelFacts::Limit::none};
  std::vector<std::string> texts = panels.draw(state, results).texts;
  const auto ending_in = [&](const char* end) {
    return std::ranges::count_if(texts,
                                 [&](const std::string& text) { return text.ends_with(end); });
  };
  EXPECT_EQ(ending_in(" GB/s"), 2);
  EXPECT_EQ(ending_in("floor"), 1);
  EXPECT_EQ(std::ranges::count(texts, "25%"), 2);
  state.tab = viewer::Tab::sweep;
  std::ranges::copy(panels.draw(state, results).texts, std::back_inserter(texts));
  for (const char* words :
       {"20.0 µs", "2.5× the floor", "floor 8.00 µs", "5 × 13",
        "38% occupancy, limited by shared memory", "100% occupancy", "50%", "49 GB/s", "470 µs",
        "Upload, pinned", "128 registers · 39.1 KiB shared · 112 B local", "best 32 × 4: 20.0 µs",
        "5.00 µs", "30.0 µs", "800 GB/s in all; a plain copy reaches 2000 GB/s"}) {
    EXPECT_THAT(texts, Contains(words));
  }
  live::Survey tied = *results.survey;
  tied.sweep.front().measured->timing.median_us = 20.3;
  results.survey = std::make_shared<const live::Survey>(tied);
  EXPECT_THAT(panels.draw(state, results).texts, Contains("2 tie for best: 20.0 µs"));
  state.baseline = {Operation::canny, "naive", made_up_size, {20.5, 0.4, 51}};
  EXPECT_THAT(panels.draw(state, results).texts, Contains("within the noise of naive"));
  state.baseline->timing.median_us = 25;
  EXPECT_THAT(panels.draw(state, results).texts, Contains("25% faster than naive"));
  state.baseline->timing.median_us = 5;
  EXPECT_THAT(panels.draw(state, results).texts, Contains("4.0× slower than naive"));
}

TEST_F(SpeedPanels, ARungThatLosesBeyondTheNoiseSaysToWhichAndWhy) {
  Panels panels({1920, 1080});
  viewer::State state = state_for(Operation::sobel, "edges");
  live::Results results = made_up_results(state);
  // Those of naive, fast_sqrt, shared_tile, wide, column_walk and tuned.
  const auto losses = [&](std::array<double, 6> times) {
    live::Survey survey = *results.survey;
    survey.ladder[1].measured->timing.median_us = 1;  // a CPU version is no rival
    for (std::size_t i = 0; i < times.size(); ++i)
      survey.ladder.at(i + 2).measured->timing.median_us = times.at(i);
    results.survey = std::make_shared<const live::Survey>(survey);
    std::vector<std::string> texts = panels.draw(state, results).texts;
    std::erase_if(texts, [](const std::string& text) { return !text.starts_with("Loses"); });
    return texts;
  };
  EXPECT_THAT(losses({44, 44.7, 30, 26, 23, 20}), IsEmpty());
  EXPECT_THAT(losses({44, 41, 66, 26, 23, 20}),
              testing::ElementsAre(testing::StartsWith("Loses to fast_sqrt. The L1 cache")));
  panels.save("loss");
  EXPECT_THAT(losses({12, 12, 12, 12, 12, 20}),
              testing::ElementsAre(testing::StartsWith("Loses to naive. A small image")));
  state.step().block = BlockShape{32, 1};
  EXPECT_THAT(losses({12, 12, 12, 12, 12, 20}), IsEmpty());
}

TEST_F(SpeedPanels, OnASmallImageWhereEveryRungLosesAllFitsAndNoRowMoves) {
  for (const Size size : {Size{1280, 720}, {1720, 900}}) {
    Panels panels(size);
    for (const Operation operation : operations()) {
      const bool reads_gray = describe(operation).inputs.front() == Kind::gray;
      viewer::State state = state_for(operation, reads_gray ? "edges" : "threshold");
      ASSERT_EQ(state.operation(), operation);
      live::Results results = made_up_results(state);
      const auto before = panels.draw(state, results).controls;
      live::Survey survey = *results.survey;
      survey.floor->timing.median_us = 3;
      for (Trial& rung : survey.ladder) rung.measured->timing.median_us = 50;
      // The one with the longest name wins.
      std::ranges::max_element(survey.ladder.begin() + 2, survey.ladder.end() - 1, {},
                               [](const Trial& rung) { return rung.version().name.size(); })
          ->measured->timing.median_us = 10;
      survey.ladder[2].measured->timing.median_us = 20;
      results.survey = std::make_shared<const live::Survey>(survey);
      // The block shapes of naive take the most room.
      for (const auto& [version, tab] : {std::pair{"tuned", 0}, {"tuned", 1}, {"naive", 1}}) {
        choose_version(state, find_version(operation, version));
        state.tab = static_cast<viewer::Tab>(tab);
        const std::string name =
            fmt::format("small-{}-{}-{}-{}", size.width, name_of(operation), version, tab);
        const viewer::Transcript& drawn = panels.draw(state, results);
        EXPECT_THAT(drawn.clipped, IsEmpty()) << name;
        EXPECT_EQ(drawn.controls.at("tuned").bottom, before.at("tuned").bottom) << name;
        if (size.width == 1280 && version == std::string("tuned")) {
          EXPECT_EQ(drawn.controls.at("Height").top, before.at("Height").top) << name;
        }
        panels.save(name);
      }
    }
  }
}

TEST_F(SpeedPanels, TheFusedTimeStandsBesideTheTotalOfItsOwnChainOnly) {
  Panels panels({1280, 720});
  viewer::State state = state_for(Operation::canny, "edges");
  const live::Results results = made_up_results(state);
  EXPECT_THAT(panels.draw(state, results).texts,
              testing::IsSupersetOf({"Total", "30.0 µs", "Fused", "38.4 µs"}));
  const auto& controls = panels.draw(state, results).controls;
  EXPECT_LT(controls.at("Total").right, controls.at("Canvas panel").right);
  state.chains[Operation::blur].values.set("size", 9);
  EXPECT_THAT(panels.draw(state, results).texts, testing::Not(Contains("38.4 µs")));
  state.chains.strip().off = {Operation::blur, Operation::canny};
  state.chosen = Operation::gray;
  EXPECT_THAT(panels.draw(state, results).texts, testing::Not(Contains("Fused")));
}

TEST_F(SpeedPanels, WhereABlockTakesTheImageWholeItSaysThatTheShapeHasNoEffect) {
  Panels panels({1280, 720});
  viewer::State state = state_for(Operation::boxes, "threshold");
  state.tab = viewer::Tab::sweep;
  live::Results results = made_up_results(state);
  const auto says_so = Contains(testing::HasSubstr("no effect"));
  EXPECT_THAT(panels.draw(state, results).texts, testing::Not(says_so));
  results.timings->kernels.resize(1);
  results.timings->kernels.front().stage = "whole image";
  const viewer::Transcript& drawn = panels.draw(state, results);
  EXPECT_THAT(drawn.texts, says_so);
  EXPECT_THAT(drawn.clipped, IsEmpty());
}

TEST_F(SpeedPanels, ALockedWidthSaysWhyAndOneClickFreesIt) {
  Panels panels({1280, 720});
  viewer::State state = state_for(Operation::canny, "edges");
  state.tab = viewer::Tab::sweep;
  const live::Results results = made_up_results(state);
  EXPECT_THAT(panels.draw(state, results).texts, Contains(testing::HasSubstr("width is locked")));
  panels.click("Unlock the width", state, results);
  EXPECT_EQ(state.version().name, "column_walk");
  EXPECT_FALSE(panels.draw(state, results).controls.contains("Unlock the width"));
}

TEST_F(SpeedPanels, WhereLaunchesAreMostOfATimeOneClickTilesTheImage) {
  Panels panels({1280, 720});
  viewer::State state = state_for(Operation::canny, "edges");
  live::Results results = made_up_results(state);
  const auto warns = Contains("This image is too small to fill the GPU");
  EXPECT_THAT(panels.draw(state, results).texts, testing::Not(warns));
  live::Survey survey = *results.survey;
  survey.floor->timing.median_us = 3;
  results.survey = std::make_shared<const live::Survey>(survey);
  EXPECT_THAT(panels.draw(state, results).texts, warns);
  panels.click("Tile a small image to 4K, or untile", state, results);
  EXPECT_TRUE(state.wanted.tiled);
}

}  // namespace
}  // namespace kernelscope::test

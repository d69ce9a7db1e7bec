// The panels, fed made-up results of a GPU, so that their words and their fit are tested anywhere.
#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "app/io/output/write.hpp"

#include "app/viewer/interface.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

using Layout = Window;
using testing::Contains;
using testing::IsEmpty;

constexpr Size image_size{611, 397};

// Each rung takes half the time of the one before, down to 20 us, and every other step 5 us.
live::Results made_up_results(const viewer::State& state) {
  const live::Request request{state.image, state.settings(), state.chain()};
  live::Request on_cpu = request;
  on_cpu.settings.memory = Memory::host;
  on_cpu.settings.last().forget_choice();
  live::Mailbox mailbox([] {});
  live::Results results{.snapshot = live::Previewer({}, mailbox).run(on_cpu, {})};

  live::Survey survey{.request = request,
                      .ladder = ladder_of(request.settings, nullptr),
                      .fused = Timing{38.4, 0.1, 51},
                      .sweep = sweep_of(request.settings),
                      .floor = Floor{{8, 0.1, 51}, 16'000'000},
                      .transfers = Transfers{{470, 2, 11}}};
  auto rungs_left = static_cast<double>(survey.ladder.size());
  for (Trial& rung : survey.ladder) {
    rung.measured = {{(rung.version().on_gpu() ? 10 : 400) * std::exp2(rungs_left--), 0.4, 51}};
    rung.check.emplace();
  }
  for (const StepId step : working_steps(state.chain(), *state.image->pixels)) {
    survey.steps.push_back({until(state.chain(), step), Measurement{{5, 0.1, 51}}});
  }
  for (Trial& shape : survey.sweep) {
    shape.measured = {{20 + 9 * std::abs(std::log2(shape.block().threads() / 128.0)), 0.2, 51}};
  }
  results.survey = std::make_shared<const live::Survey>(survey);

  live::Timings& timings = results.timings.emplace(
      live::Timings{request.settings, image_size, {20, 0.4, 51}, {}, true, {21, 20, 22, 20}});
  for (const std::string_view stage : state.version().stages) {
    if (stage == "whole image") continue;  // it runs alone, on a small image
    timings.kernels.push_back({std::string(stage),
                               tile_grid(image_size, state.block(), {128, 32}),
                               {128, 40'000, 112, 3, 0.375, KernelFacts::Limit::shared_memory},
                               1,
                               7.5});
    timings.kernel_history_us[std::string(stage)] = {8, 7, 8, 7.5};
  }
  return results;
}

viewer::State state_for(Operation operation, const char* source) {
  viewer::State state = viewer::initial_state({.gpu = DeviceFacts{.name = "A made-up GPU"}});
  StepOptions options{source, {{"--blur", 5}}};
  if (source == std::string_view("threshold"))
    options.given.insert({{"--morph", 2}, {"--holes", 9}});
  if (operation == Operation::color) options.source = "color";
  if (operation == Operation::watershed) options.given.emplace(watershed_option, 1);
  const bool goes_on =
      source == std::string_view("threshold") && can_precede(operation, Operation::measure);
  state.chains.adopt(command_settings(goes_on ? Operation::measure : operation, options));
  state.chosen = operation;
  state.image = live::Loader().load(
      {.origin = {.size = image_size},
       .content = state.chains.reads_ids() ? io::Content::mask : io::Content::picture});
  return state;
}

class Panels {
 public:
  explicit Panels(Size size) : window_(size) { window_.show(); }

  const viewer::Transcript& draw(viewer::State& state, const live::Results& results) {
    for (int frame = 0; frame < 3; ++frame)
      interface_.draw({state, results, graphics_}, &transcript_, [] {});
    return transcript_;
  }

  void click(const std::string& control, viewer::State& state, const live::Results& results) {
    const viewer::Transcript::Place place = draw(state, results).controls.at(control);
    for (const bool down : {false, true, false}) {
      ImGui::GetIO().AddMousePosEvent(place.left + 4, place.top + 4);
      ImGui::GetIO().AddMouseButtonEvent(ImGuiMouseButton_Left, down);
      draw(state, results);
    }
  }

  // The real pointer goes there too, or ImGui would follow it back.
  void point_at(float x, float y) {
    glfwSetCursorPos(window_.handle(), x, y);
    ImGui::GetIO().AddMousePosEvent(x, y);
  }

  // For whoever changes the look: KERNELSCOPE_LAYOUTS names a folder for the pictures.
  void save(const std::string& name) {
    const char* folder = std::getenv("KERNELSCOPE_LAYOUTS");
    if (folder == nullptr) return;
    viewer::Interface::render();
    io::write_picture(fmt::format("{}/{}.png", folder, name), window_.read_pixels().view());
  }

 private:
  viewer::Window window_;
  viewer::Painter painter_{{}};
  viewer::Interface interface_{window_, painter_};
  viewer::Graphics graphics_{true, "", 230};
  viewer::Transcript transcript_;
};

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

TEST_F(Layout, TheSpeedPanelsTellWhatWasMeasured) {
  Panels panels({1920, 1080});
  viewer::State state = state_for(Operation::canny, "edges");
  live::Results results = made_up_results(state);
  std::vector<KernelReport>& kernels = results.timings->kernels;
  kernels[0].grid = tile_grid(image_size, {32, 8}, {512, 32});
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
  state.baseline = {Operation::canny, "naive", image_size, {20.5, 0.4, 51}};
  EXPECT_THAT(panels.draw(state, results).texts, Contains("within the noise of naive"));
  state.baseline->timing.median_us = 25;
  EXPECT_THAT(panels.draw(state, results).texts, Contains("25% faster than naive"));
  state.baseline->timing.median_us = 5;
  EXPECT_THAT(panels.draw(state, results).texts, Contains("4.0× slower than naive"));
}

TEST_F(Layout, ARungThatLosesBeyondTheNoiseSaysToWhichAndWhy) {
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

TEST_F(Layout, OnASmallImageWhereEveryRungLosesAllFitsAndNoRowMoves) {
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

TEST_F(Layout, TheFusedTimeStandsBesideTheTotalOfItsOwnChainOnly) {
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

TEST_F(Layout, WhereABlockTakesTheImageWholeItSaysThatTheShapeHasNoEffect) {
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

// Of one warp in a block of 4x64: a load from eight rows, and a shared one with a conflict.
std::shared_ptr<const Trial> made_up_trace(const viewer::State& state) {
  using namespace trace;
  const auto line = [](int number) {
    return std::make_shared<const assembly::Place>(assembly::Place{"gpu/sobel/naive.cu", number});
  };
  KernelTrace kernel;
  kernel.launch = {"magnitude", nullptr, tile_grid(image_size, {4, 64}, {4, 64})};
  kernel.probed = std::make_shared<const Probed>(
      Probed{.sites = {{.places = {line(17), line(17), line(19)}, .kind = Site::Kind::stretch},
                       {Space::global, Access::load, 1, {line(17)}},
                       {Space::shared, Access::atomic, 4, {line(19)}}}});
  kernel.counters = {{7580, 0},
                     {7580, 0, 7580, 0, {0, 0, 7ULL * 7580}},
                     {7580, 0, 7580, 7580, {0, 0, 0, 0, 0, 7580}}};
  // In waves of 132, which grow slower.
  std::vector<BlockClock> clocks(blocks_in(kernel.launch.grid));
  for (std::uint32_t block = 0; BlockClock& clock : clocks) {
    const std::uint32_t wave = block / 132;
    const std::uint32_t start = 1000 * wave + 50 * wave * (wave - 1);
    clock = {start, start + 1000 + 100 * wave, start, block++ % 132};
  }
  kernel.timeline = timeline_of(clocks, 1000);
  kernel.timeline.figures.probes_slowdown = 1.03;
  kernel.heat = heat_map(kernel.launch.grid, kernel.timeline.spans);
  for (float cell = 0; auto& costs : kernel.heat.costs) costs[0] = cell++;
  kernel.report.total_us = 20;
  kernel.verdict = {
      {{Limit::global, Unit::l1_tags, 18, 18, {"gpu/sobel/naive.cu", 17}, 16, kernel.counters[1]},
       {Limit::issue, {}, 9},
       {Limit::blocks, {}, 3}},
      true};
  kernel.followed = {Tie::wrote_output, 153 + 50, 4, 2};
  kernel.requests = {{1, ~0U, 0, 8, 1}, {2, ~0U, 0xffff0000, 2, 1}};
  alignas(128) static std::array<std::uint8_t, std::size_t{640} * 400> pixels{};
  for (int lane = 0; lane < warp_lanes; ++lane) {
    kernel.requests[0].addresses.at(lane) =
        reinterpret_cast<Address>(&pixels.at((96 + lane / 4) * 640 + 200 + lane % 4));
    kernel.requests[1].addresses.at(lane) = Address{8} * lane;
  }
  const Surface input{Role::input, HostView<std::uint8_t>{pixels.data(), 611, 397, 640}};
  Trial trial{state.settings()};
  trial.trace =
      std::make_shared<const Trace>(Trace{image_size, Pixel{200, 100}, {kernel}, {input}});
  return std::make_shared<const Trial>(trial);
}

TEST_F(Layout, ATraceFitsBesideTheImageAndInTheSourcesMargin) {
  Panels panels({1280, 720});
  viewer::State state = state_for(Operation::sobel, "edges");
  choose_version(state, find_version(Operation::sobel, "naive"));
  live::Results results = made_up_results(state);
  results.traced = made_up_trace(state);
  state.trace = {.is_open = true, .pixel = trace::Pixel{200, 100}};
  std::vector<std::string> texts;
  for (const bool source : {false, true}) {
    state.display.source = source;
    for (std::size_t request = 0; request < 3; ++request) {
      state.trace.request = request;
      state.trace.heat = request == 2 ? std::optional(trace::Metric::instructions) : std::nullopt;
      const viewer::Transcript& drawn = panels.draw(state, results);
      EXPECT_THAT(drawn.clipped, IsEmpty()) << source << request;
      texts.insert(texts.end(), drawn.texts.begin(), drawn.texts.end());
      panels.save(fmt::format("trace-{}-{}", source, request));
    }
  }
  EXPECT_THAT(
      texts, Contains(testing::HasSubstr(
                 "Bound by requests to global memory, for 90% of the time. On line 17 each request "
                 "touches 8 sectors where 1 would do, because the warp lies in several rows.")));
  EXPECT_THAT(texts, testing::IsSupersetOf({"global", "90%", "issue", "45%"}));
  EXPECT_THAT(texts, testing::Not(Contains("blocks")));
  for (const char* words :
       {"Warp 4 of block (50, 1) wrote pixel (200, 100)",
        "It touches 8 sectors, and uses 12% of their bytes", "Line 17: input load, 32 lanes of 1 B",
        "2 wavefronts, where 1 would do", "1,070 a block", "3.0", "2.0", "100%", "7.58 k", "8 / 1",
        "2 / 1"}) {
    EXPECT_THAT(texts, Contains(words));
  }
}

TEST_F(Layout, HoveringOverTheTimelineOrTheImageMarksOneBlockInBoth) {
  Panels panels({1280, 720});
  viewer::State state = state_for(Operation::sobel, "edges");
  choose_version(state, find_version(Operation::sobel, "naive"));
  live::Results results = made_up_results(state);
  results.traced = made_up_trace(state);
  state.trace = {.is_open = true, .heat = trace::Metric::time};
  EXPECT_THAT(panels.draw(state, results).texts,
              testing::IsSupersetOf({"1,071 blocks on 132 multiprocessors", "12.6 µs", "1.00 µs",
                                     "1.80 µs a block", "The probes slowed this launch by 3%"}));
  for (const char* part : {"Blocks in time", "Image"}) {
    const viewer::Transcript::Place place = panels.draw(state, results).controls.at(part);
    panels.point_at(std::ceil(place.left), std::ceil(place.top));
    const viewer::Transcript& drawn = panels.draw(state, results);
    EXPECT_THAT(drawn.texts, Contains("Block (0, 0) took 1.00 µs on multiprocessor 0")) << part;
    EXPECT_TRUE(drawn.controls.contains("Marked block") && drawn.controls.contains("Marked bar"))
        << part;
    EXPECT_THAT(drawn.clipped, IsEmpty());
  }
  panels.save("timeline");
}

TEST_F(Layout, ALockedWidthSaysWhyAndOneClickFreesIt) {
  Panels panels({1280, 720});
  viewer::State state = state_for(Operation::canny, "edges");
  state.tab = viewer::Tab::sweep;
  const live::Results results = made_up_results(state);
  EXPECT_THAT(panels.draw(state, results).texts, Contains(testing::HasSubstr("width is locked")));
  panels.click("Unlock the width", state, results);
  EXPECT_EQ(state.version().name, "column_walk");
  EXPECT_FALSE(panels.draw(state, results).controls.contains("Unlock the width"));
}

TEST_F(Layout, WhereLaunchesAreMostOfATimeOneClickTilesTheImage) {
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

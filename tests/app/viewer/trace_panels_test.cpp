// What a trace shows beside the image and the source.
#include "tests/app/viewer/made_up_panels.hpp"

namespace kernelscope::test {
namespace {

using TracePanels = Window;

// Of one warp in a block of 4x64: a load from eight rows, and a shared one with a conflict.
std::shared_ptr<const Trial> made_up_trace(const viewer::State& state) {
  using namespace trace;
  const auto line = [](int number) {
    return std::make_shared<const assembly::Place>(assembly::Place{"gpu/sobel/naive.cu", number});
  };
  KernelTrace kernel;
  kernel.launch = {"magnitude", nullptr, tile_grid(made_up_size, {4, 64}, {4, 64})};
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
      std::make_shared<const Trace>(Trace{made_up_size, Pixel{200, 100}, {kernel}, {input}});
  return std::make_shared<const Trial>(trial);
}

TEST_F(TracePanels, ATraceFitsBesideTheImageAndInTheSourcesMargin) {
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

TEST_F(TracePanels, HoveringOverTheTimelineOrTheImageMarksOneBlockInBoth) {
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

}  // namespace
}  // namespace kernelscope::test

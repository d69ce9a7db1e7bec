// The panels, fed made-up results of a GPU, so that their words and their fit are tested anywhere.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "app/io/write.hpp"
#include "app/pipeline/measure.hpp"
#include "app/viewer/interface.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

using Layout = Window;
using testing::Contains;
using testing::IsEmpty;

constexpr Size image_size{611, 397};

// Each rung takes half the time of the one before, down to 20 us.
live::Results made_up_results(const viewer::State& state) {
  live::Request request{state.image, state.settings()};
  request.settings.version = "cpu";
  live::Mailbox mailbox([] {});
  live::Results results{.frame = live::Runner({}, mailbox).run(request, {})};

  results.ladder = {state.operation, image_size, {}, live::Timing{8, 0.1, 51}, 16'000'000};
  auto rungs_left = static_cast<double>(versions(state.operation).size());
  for (const Version* version : versions(state.operation)) {
    const live::Timing timing{(version->on_gpu() ? 10 : 400) * std::exp2(rungs_left--), 0.4, 51};
    results.ladder.rungs.push_back(
        {std::string(version->name), timing, true, pipeline::Difference{}});
  }

  const Version& version = version_of(state.settings());
  const BlockShape block = version.blocks.preferred;
  live::Timings& timings = results.timings.emplace(
      live::Timings{state.settings(), image_size, {20, 0.4, 51}, true, {21, 20, 22, 20}});
  for (const std::string_view stage : version.stages) {
    timings.kernels.push_back({std::string(stage),
                               detail::tile_grid(image_size, block, {128, 32}),
                               {128, 40'000, 0, 3, 0.375, "shared memory"},
                               1,
                               7.5,
                               {8, 7, 8, 7.5}});
  }
  results.sweep = {state.operation, state.settings().version, image_size};
  for (const BlockShape shape : pipeline::sweep_shapes(version.blocks)) {
    results.sweep.cells.push_back(
        {shape, 20 + 9 * std::abs(std::log2(shape.threads() / 128.0)), true});
  }
  return results;
}

viewer::State state_for(Operation operation, pipeline::Source source) {
  viewer::State state =
      viewer::initial_state({.gpu = detail::DeviceFacts{.name = "A made-up GPU"}});
  choose_operation(state, operation);
  if (operation >= Operation::label) choose_source(state, source);
  state.image = live::Loader().load(
      {.origin = {.size = image_size},
       .content = reads_ids(state.settings()) ? io::Content::mask : io::Content::picture});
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

TEST_F(Layout, NothingIsClippedAndTheImageHasMostOfTheSpace) {
  using pipeline::Source;
  for (const Size size : {Size{1280, 720}, {1680, 900}, {3840, 2160}}) {
    Panels panels(size);
    for (const auto& [operation, source] : {std::pair{Operation::gray, Source::threshold},
                                            {Operation::canny, Source::edges},
                                            {Operation::label, Source::threshold},
                                            {Operation::boxes, Source::ids},
                                            {Operation::boxes, Source::edges}}) {
      viewer::State state = state_for(operation, source);
      const live::Results results = made_up_results(state);
      for (int tab = 0; tab < 4; ++tab) {
        const std::string name =
            fmt::format("{}-{}-{}-{}", size.width, name_of(operation), name_of(source), tab);
        state.tab = static_cast<viewer::Tab>(tab);
        state.display.block_grid = state.tab == viewer::Tab::blocks;
        const viewer::Transcript& drawn = panels.draw(state, results);
        EXPECT_THAT(drawn.clipped, IsEmpty()) << name;
        const auto canvas = drawn.controls.at("Canvas panel");
        EXPECT_GT((canvas.right - canvas.left) * (canvas.bottom - canvas.top), size.pixels() / 2)
            << name;
        panels.save(name);
      }
    }
  }
}

TEST_F(Layout, TheSpeedPanelsTellWhatWasMeasured) {
  Panels panels({1920, 1080});
  viewer::State state = state_for(Operation::canny, pipeline::Source::edges);
  const live::Results results = made_up_results(state);
  for (const char* words : {"20.0 µs", "2.5× the floor", "floor 8.00 µs", "5 × 13",
                            "38% occupancy, limited by shared memory",
                            "800 GB/s in all, where a plain copy reaches 2000 GB/s"}) {
    EXPECT_THAT(panels.draw(state, results).texts, Contains(words));
  }
  state.baseline = {Operation::canny, "naive", image_size, {20.5, 0.4, 51}};
  EXPECT_THAT(panels.draw(state, results).texts, Contains("within the noise of naive"));
  state.baseline->timing.median_us = 25;
  EXPECT_THAT(panels.draw(state, results).texts, Contains("25% faster than naive"));
  state.baseline->timing.median_us = 5;
  EXPECT_THAT(panels.draw(state, results).texts, Contains("4.0× slower than naive"));
}

}  // namespace
}  // namespace kernelscope::test

// The panels, fed made-up results of a GPU, so that their words and their fit are tested anywhere.
#pragma once

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "app/io/output/write.hpp"
#include "app/viewer/interface.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {

using testing::Contains;
using testing::IsEmpty;

inline constexpr Size made_up_size{611, 397};

// Each rung takes half the time of the one before, down to 20 us, and every other step 5 us.
inline live::Results made_up_results(const viewer::State& state) {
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
      live::Timings{request.settings, made_up_size, {20, 0.4, 51}, {}, true, {21, 20, 22, 20}});
  for (const std::string_view stage : state.version().stages) {
    if (stage == "whole image") continue;  // it runs alone, on a small image
    timings.kernels.push_back({std::string(stage),
                               tile_grid(made_up_size, state.block(), {128, 32}),
                               {128, 40'000, 112, 3, 0.375, KernelFacts::Limit::shared_memory},
                               1,
                               7.5});
    timings.kernel_history_us[std::string(stage)] = {8, 7, 8, 7.5};
  }
  return results;
}

inline viewer::State state_for(Operation operation, const char* source) {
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
      {.origin = {.size = made_up_size},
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

}  // namespace kernelscope::test

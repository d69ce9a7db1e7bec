// The parameters of every stage that runs, and how results lie over the picture.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

using pipeline::Source;

void draw_source_choice(State& state) {
  int source = static_cast<int>(state.settings().source);
  if (state.operation == Operation::boxes) {
    if (choice_field("From", {"Ids", "Threshold", "Edges"}, source)) {
      choose_source(state, static_cast<Source>(source));
    }
  } else if (--source; choice_field("From", {"Threshold", "Edges"}, source)) {
    choose_source(state, static_cast<Source>(source + 1));
  }
}

void draw_weights(GrayParams& gray) {
  int weights = static_cast<int>(gray.weights);
  if (choice_field("Weights", {"OpenCV", "Fast"}, weights))
    gray.weights = static_cast<GrayWeights>(weights);
}

void draw_blur(BlurParams& blur) {
  constexpr std::array sizes{0, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31};
  slider_among("Blur", blur.size, sizes, "none");
  if (blur.size == 0) return;
  slider("Sigma", blur.sigma, 0, 10, blur.sigma == 0 ? "%.0f (auto)" : "%.1f");
}

void draw_canny(CannyParams& canny) {
  constexpr double usual_top = 500;
  slider("Low", canny.low, 0, usual_top, "%.0f");
  slider("High", canny.high, 0, usual_top, "%.0f");
  int norm = canny.l2 ? 1 : 0;
  if (choice_field("Norm", {"L1", "L2"}, norm)) canny.l2 = norm == 1;
}

void draw_threshold(const Ui& ui, LabelParams& label) {
  int threshold =
      label.otsu && ui.results.frame ? ui.results.frame->labels.threshold : label.threshold;
  if (slider("Level", threshold, 0, 255)) {
    label.threshold = threshold;
    label.otsu = false;
  }
  field_label("");
  if (toggle("Otsu", label.otsu)) label.threshold = threshold;
  ImGui::SameLine(0, px(14));
  toggle("Invert", label.invert);
}

void draw_connectivity(LabelParams& label) {
  int choice = label.connectivity == 8 ? 0 : 1;
  if (choice_field("Connect", {"8 ways", "4 ways"}, choice))
    label.connectivity = choice == 0 ? 8 : 4;
}

void draw_id_colors(io::ReadOptions& reading) {
  int choice = static_cast<int>(reading.ids);
  if (choice_field("Colour ids", {"Guess", "RGB", "Level"}, choice))
    reading.ids = static_cast<io::IdColors>(choice);
}

void draw_background(BoxesParams& boxes) {
  bool present = boxes.background.has_value();
  if (toggle("Background id", present))
    boxes.background = present ? std::optional(0U) : std::nullopt;
  if (!boxes.background) return;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputScalar("##background", ImGuiDataType_U32, &*boxes.background);
}

}  // namespace

void draw_adjustments(const Ui& ui, bool roomy) {
  State& state = ui.state;
  if (roomy) heading("Adjust");
  if (state.operation >= Operation::label) draw_source_choice(state);
  Settings& settings = state.settings();
  if (reads_ids(settings)) {
    draw_background(settings.boxes);
    if (!state.wanted.origin.paths.empty()) draw_id_colors(state.wanted.origin.reading);
  } else {
    // Short of room, a choice that hardly matters here shows only once it has been made.
    if (roomy || state.operation < Operation::label || settings.gray != GrayParams{}) {
      draw_weights(settings.gray);
    }
    if (state.operation != Operation::gray) draw_blur(settings.blur);
    const bool finds_objects = has_stage(settings, Operation::label);
    if (has_stage(settings, Operation::canny)) {
      draw_canny(settings.canny);
      if (finds_objects && (roomy || settings.label.invert)) {
        field_label("");
        toggle("Invert", settings.label.invert);
      }
    } else if (finds_objects) {
      draw_threshold(ui, settings.label);
    }
    if (finds_objects) draw_connectivity(settings.label);
    draw_histogram(ui,
                   roomy ? px(104) : std::clamp(ImGui::GetContentRegionAvail().y, px(36), px(150)));
  }
  if (roomy ? state.operation >= Operation::canny : reads_ids(settings)) {
    divider();
    heading("Overlay");
    draw_overlay_options(ui);
  }
}

void draw_overlay_options(const Ui& ui) {
  State& state = ui.state;
  slider("Opacity", state.display.opacity, 0, 100, "%d%%");
  toggle("Over the picture", state.display.over_picture);
  if (state.operation >= Operation::label) {
    ImGui::SameLine(0, px(14));
    toggle("Outline", state.display.outline);
  }
  if (!reads_ids(state.settings())) return;
  const std::string name = state.photo_path.substr(state.photo_path.rfind('/') + 1);
  field_label("Photo");
  if (button("Photo", state.photo ? name : "Choose…",
             {.width = ImGui::GetContentRegionAvail().x})) {
    state.dialog = Dialog::open_photo;
  }
}

}  // namespace kernelscope::viewer

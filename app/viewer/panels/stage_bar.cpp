// The bar above the canvas: which stage it shows, and how large.
#include <fmt/core.h>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void draw_stages(const Ui& ui, const live::Frame& frame, float room) {
  Display& display = ui.state.display;
  const std::vector<Stage> stages = stages_of(ui.state, frame);
  float spare = room;
  for (const Stage stage : stages) spare -= width_of(title_of(stage));
  const float padding = std::min(px(20), std::floor(spare / static_cast<float>(stages.size())));
  for (const Stage stage : stages) {
    const std::string_view title = title_of(stage);
    if (button(fmt::format("Stage {}", title), title,
               {stage == shown_stage(ui.state, frame), true, width_of(title) + padding})) {
      if (ImGui::GetIO().KeyShift) {
        display.wiping = true;
        display.wipe_stage = stage;
      } else {
        display.stage = stage == stages.back() ? std::nullopt : std::optional(stage);
      }
    }
    tooltip("Shift+click puts it on the left of the wipe");
    ImGui::SameLine(0, 0);
  }
}

void draw_overlay_menu(const Ui& ui) {
  if (!begin_menu("Overlay", "Overlay", {.quiet = true}, px(310))) return;
  draw_overlay_options(ui);
  ImGui::EndPopup();
}

}  // namespace

void draw_stage_bar(const Ui& ui, bool roomy) {
  const float zoom_width = px(52);
  const float step_width = px(24);
  float right = ImGui::GetWindowWidth() - px(12) - zoom_width - 2 * step_width;
  for (const char* label : {"Wipe", "Fit", "1:1"}) right -= button_width(label);
  if (!roomy) right -= button_width("Overlay");
  if (ui.results.frame) draw_stages(ui, *ui.results.frame, right - px(8));

  ImGui::SetCursorPosX(right);
  if (!roomy) {
    draw_overlay_menu(ui);
    ImGui::SameLine(0, 0);
  }
  const Camera& camera = ui.state.camera;
  action_button(ui, Do::wipe, "Wipe", {ui.state.display.wiping, true});
  ImGui::SameLine(0, px(4));
  action_button(ui, Do::fit, "Fit", {camera.fit, true});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::actual_size, "1:1", {!camera.fit && camera.zoom == 1, true});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::zoom_out, "−", {false, true, step_width});
  ImGui::SameLine(0, 0);
  ImGui::Dummy({zoom_width, ImGui::GetFrameHeight()});
  draw_text(last_item().from_left(zoom_width / 2), fmt::format("{:.0f}%", 100 * camera.zoom),
            {color::muted, type::small, Align::centre});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::zoom_in, "+", {false, true, step_width});
}

}  // namespace kernelscope::viewer

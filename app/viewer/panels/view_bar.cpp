// The bar above the canvas: which view it shows, and how large.
#include <fmt/core.h>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void draw_views(const Ui& ui, const live::Snapshot& snapshot, float room) {
  Display& display = ui.state.display;
  const std::vector<CanvasView> views = views_of(ui.state, snapshot);
  float spare = room;
  for (const CanvasView view : views) spare -= width_of(title_of(view));
  // A long chain's titles share what there is.
  const float squeeze =
      std::min(1.0F, (room - px(6) * static_cast<float>(views.size())) / (room - spare));
  spare = room - squeeze * (room - spare);
  const float padding = std::min(px(20), std::floor(spare / static_cast<float>(views.size())));
  for (const CanvasView view : views) {
    const std::string title = title_of(view);
    if (button(fmt::format("View {}", title), title,
               {view == shown_view(ui.state, snapshot), true,
                std::floor(squeeze * width_of(title)) + padding})) {
      if (ImGui::GetIO().KeyShift) {
        display.wiping = true;
        display.wipe_view = view;
        display.wipes_pinned = false;
      } else {
        display.view.reset();
        if (view != shown_view(ui.state, snapshot)) display.view = view;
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

void draw_view_bar(const Ui& ui, bool roomy) {
  const float zoom_width = px(52);
  const float step_width = px(24);
  float right = ImGui::GetWindowWidth() - px(12) - zoom_width - 2 * step_width;
  for (const char* label : {"Wipe", "Fit", "1:1"}) right -= button_width(label);
  if (!roomy) right -= button_width("Overlay");
  if (ui.results.snapshot) draw_views(ui, *ui.results.snapshot, right - px(8));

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

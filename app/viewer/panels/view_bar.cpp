// The bar above the canvas: which view it shows, and how large.
#include <fmt/core.h>

#include <algorithm>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void choose_view(const Ui& ui, const live::Snapshot& snapshot, CanvasView view) {
  Display& display = ui.state.display;
  if (ImGui::GetIO().KeyShift) {
    display.wiping = true;
    display.wipe_view = view;
    display.wipes_pinned = false;
  } else {
    display.view.reset();
    if (view != shown_view(ui.state, snapshot)) display.view = view;
  }
}

void draw_view_button(const Ui& ui, const live::Snapshot& snapshot, CanvasView view, float width) {
  const std::string title = title_of(view);
  ImGui::PushID(static_cast<int>(view.step.operation));
  if (button("View " + title, title, {view == shown_view(ui.state, snapshot), true, width})) {
    choose_view(ui, snapshot, view);
    ImGui::CloseCurrentPopup();
  }
  ImGui::PopID();
  tooltip("Shift+click puts it on the left of the wipe");
}

// Short of room, the views after the first go into a menu, the earliest first.
void draw_views(const Ui& ui, const live::Snapshot& snapshot, float room) {
  const std::vector<CanvasView> views = views_of(snapshot);
  const auto width = [](CanvasView view) { return width_of(title_of(view)) + px(14); };
  for (const CanvasView view : views) room -= width(view);
  std::size_t folded = 0;
  if (room < 0) room -= button_width("…");
  while (room < 0 && folded + 2 < views.size()) room += width(views[1 + folded++]);
  const std::span in_menu = std::span(views).subspan(1, folded);
  for (const CanvasView& view : views) {
    if (std::ranges::count(in_menu, view) == 0) {
      draw_view_button(ui, snapshot, view, width(view));
    } else if (view != in_menu.front()) {
      continue;
    } else if (begin_menu(
                   "More views", "…",
                   {std::ranges::count(in_menu, shown_view(ui.state, snapshot)) > 0, true})) {
      for (const CanvasView each : in_menu) draw_view_button(ui, snapshot, each, px(130));
      ImGui::EndPopup();
    }
    ImGui::SameLine(0, 0);
  }
}

// Whether there are objects before the step on show.
bool may_remove_objects(const Settings& settings) {
  return std::ranges::any_of(plan_of(settings).steps, [](const auto& step) {
    return step.input == Kind::mask || step.input == Kind::ids;
  });
}

void draw_overlay_menu(State& state) {
  if (!begin_menu("Overlay", "Overlay", {.quiet = true}, px(290))) return;
  slider("Opacity", state.display.opacity, 0, 100, "%d%%");
  toggle("Over the picture", state.display.over_picture);
  const Kind kind = describe(state.operation()).output;
  Marks& marks = state.display.marks_of(state.operation());
  ImGui::BeginDisabled(state.display.removed);
  if (kind == Kind::ids || kind == Kind::table) toggle("Outline", marks.outline);
  ImGui::EndDisabled();
  if (kind == Kind::table) {
    toggle("Draw boxes", marks.boxes);
    toggle("Draw number tags", marks.tags);
  }
  if (may_remove_objects(state.settings())) toggle("Dim what was removed", state.display.removed);
  ImGui::EndPopup();
}

}  // namespace

void draw_view_bar(const Ui& ui) {
  const float zoom_width = px(52);
  const float step_width = px(24);
  float right = ImGui::GetWindowWidth() - px(12) - zoom_width - 2 * step_width;
  for (const char* label : {"Overlay", "Wipe", "Fit", "1:1"}) right -= button_width(label);
  if (ui.results.snapshot) draw_views(ui, *ui.results.snapshot, right - px(8));

  ImGui::SetCursorPosX(right);
  draw_overlay_menu(ui.state);
  ImGui::SameLine(0, 0);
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

// The line between two views, or between the pinned result and this one.
#include <fmt/core.h>

#include <algorithm>

#include "app/viewer/canvas/canvas.hpp"

namespace kernelscope::viewer {
namespace {

std::string pinned_change_text(const Ui& ui, const live::Snapshot& pinned) {
  const auto& change = ui.results.change;
  std::string text = "…";
  if (change && change->from.lock().get() == &pinned && change->to.lock() == ui.results.snapshot) {
    text = change->pixels ? counted_text(*change->pixels, "pixel") + " changed"
                          : "Results of two kinds";
  }
  const auto before = pinned.count();
  const auto now = ui.results.snapshot->count();
  if (before && now)
    text += fmt::format("  ·  {} → {}", count_text(*before), counted_text(*now, "object"));
  return fmt::format(" {} ", text);
}

}  // namespace

void draw_wipe(const Ui& ui, const Row& canvas, float divide) {
  Display& display = ui.state.display;
  ImGui::SetCursorScreenPos({divide - px(8), canvas.min.y});
  ImGui::InvisibleButton("wipe", {px(16), canvas.max.y - canvas.min.y});
  name_last_item("Wipe handle");
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) {
    display.wipe =
        std::clamp((ImGui::GetIO().MousePos.x - canvas.min.x) / canvas.width(), 0.01F, 0.99F);
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 middle{divide, canvas.from_left().y};
  list.AddRectFilled({divide - px(1), canvas.min.y}, {divide + px(1), canvas.max.y}, color::text);
  list.AddRectFilled(middle - px(5, 18), middle + px(5, 18), color::text, px(5));

  const live::Snapshot& snapshot = *ui.results.snapshot;
  const float y = canvas.min.y + px(22);
  draw_chip({divide + px(12), y}, fmt::format(" {} ", title_of(shown_view(ui.state, snapshot))), {},
            color::raised);
  const live::Snapshot* pinned = pinned_on_show(ui.state, snapshot);
  if (pinned != nullptr) {
    draw_chip({divide, y + px(32)}, pinned_change_text(ui, *pinned),
              {color::text, type::small, Align::centre}, color::raised);
  }
  const std::string left =
      (pinned != nullptr ? "Pinned" : title_of(wiped_view(ui.state, snapshot))) + "  ▼";
  ImGui::SetCursorScreenPos(
      {divide - px(12) - button_width(left), y - ImGui::GetFrameHeight() / 2});
  if (!begin_menu("Wipe view", left, {})) return;
  for (const CanvasView view : views_of(snapshot)) {
    if (!ImGui::MenuItem(title_of(view).c_str())) continue;
    display.wipe_view = view;
    display.wipes_pinned = false;
  }
  if (ImGui::MenuItem("Pinned", nullptr, false, ui.state.pinned != nullptr))
    display.wipes_pinned = true;
  ImGui::EndPopup();
}

}  // namespace kernelscope::viewer

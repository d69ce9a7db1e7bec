// What needs saying, as cards at the foot of the canvas.
#include <fmt/core.h>

#include <algorithm>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/source/trace_choice.hpp"

namespace kernelscope::viewer {
namespace {

// Draws above `bottom`, and moves that up. Returns whether it was clicked.
bool draw_card(const live::Message& message, float& bottom) {
  const ImVec2 padding = px(14, 9);
  const float widest = std::min(px(640), ImGui::GetWindowWidth() - 4 * padding.x);
  const float width = std::min(widest, width_of(message.text) + 1);
  const ImVec2 size = ImVec2(width, height_of(message.text, type::body, width)) + padding * 2;
  const ImVec2 min{std::floor(ImGui::GetWindowPos().x + (ImGui::GetWindowWidth() - size.x) / 2),
                   bottom - size.y};
  bottom = min.y - px(8);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(min, min + size,
                     message.is_error ? IM_COL32(58, 30, 34, 245) : faded(color::raised, 0.96F),
                     px(7));
  list.AddRect(min, min + size, message.is_error ? faded(color::bad, 0.6F) : color::hovered, px(7));
  draw_wrapped(min + padding, message.text, {.max_width = width});
  ImGui::SetCursorScreenPos(min);
  ImGui::PushID(static_cast<int>(min.y));
  const bool clicked = ImGui::InvisibleButton("card", size);
  ImGui::PopID();
  name_last_item("Message");
  return clicked;
}

}  // namespace

void draw_messages(const Ui& ui) {
  State& state = ui.state;
  float bottom = ImGui::GetWindowPos().y + ImGui::GetWindowHeight() - px(14);
  // These last as long as their causes.
  if (!ui.results.failure.empty()) draw_card({ui.results.failure, true}, bottom);
  if (state.kernel.latest && !state.kernel.latest->kernel) {
    const std::string text = fmt::format(
        "{} does not compile{}", state.kernel_path.substr(state.kernel_path.rfind('/') + 1),
        state.kernel.last_good ? "; its last good build stays in the ladder" : "");
    if (draw_card({text, true}, bottom)) state.display.source = true;
  }
  if (const live::Comparison* comparison = ui.comparison();
      comparison != nullptr && comparison->difference.any()) {
    const Difference& difference = comparison->difference;
    if (draw_card({difference.description, true}, bottom)) {
      state.camera = {false, difference.column + 0.5, difference.row + 0.5, px(48)};
    }
    tooltip("Click to go to the first");
  }
  if (const auto check = ui.rung(state.version()).shared_check; check && check->fails()) {
    const trace::SharedFault& fault = check->faults.front();
    if (draw_card({capitalised(fault.headline(state.kernel_path)), true}, bottom))
      show_line(state, fault.line);
    tooltip("Click to go to the line");
  }
  if (const auto id = state.selection.isolated) {
    const live::Snapshot* snapshot = ui.results.snapshot.get();
    const Box* box = snapshot != nullptr ? find_box(*snapshot, id) : nullptr;
    const std::uint32_t name = box != nullptr ? snapshot->table.name_of(*box) : *id;
    if (draw_card({fmt::format("Only id {} is shown. Click here for all.", name)}, bottom))
      state.selection = {};
  }
  if (state.draws_crop &&
      draw_card({"Drag around the region to keep. Esc leaves it as it is."}, bottom)) {
    state.draws_crop = false;
  }
  if (const auto& progress = ui.results.exporting) {
    const std::string text = fmt::format("Exporting frame {} of {}. Click here to cancel.",
                                         count_text(static_cast<std::int64_t>(progress->done)),
                                         count_text(static_cast<std::int64_t>(progress->frames)));
    if (draw_card({text}, bottom)) state.errands.push_back(Errand::cancel_export);
    name_last_item("Export progress");
  }
  if (ui.is_screenshot) return;
  std::erase_if(state.toasts, [&](const Toast& toast) { return draw_card(toast.message, bottom); });
}

}  // namespace kernelscope::viewer

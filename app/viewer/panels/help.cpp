// The sheet of shortcuts, made from the table of actions.
#include "app/viewer/actions.hpp"
#include "app/viewer/keys.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void draw_shortcut(std::string_view title, std::string_view keys) {
  const Row row = next_row(px(18));
  const float used =
      draw_chip(row.from_right(), keys, {color::text, type::tiny, Align::right}, color::hovered);
  draw_text(row.from_left(), title, {color::text, type::body, Align::left, row.width() - used});
}

void draw_group(const Ui& ui, std::string_view title, Group group) {
  heading(title);
  for (const Action& action : actions()) {
    if (action.group == group) draw_shortcut(action.title, keys_text(keys_of(ui, action)));
  }
}

}  // namespace

bool draw_help(const Ui& ui) {
  return sheet("Shortcuts", px(1040, 670), [&] {
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, px(16, 0));
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
    if (ImGui::BeginTable("Groups", 3, ImGuiTableFlags_SizingStretchSame)) {
      ImGui::TableNextColumn();
      draw_group(ui, "Files", Group::files);
      next_row(px(8));
      draw_group(ui, "Chain", Group::chain);
      ImGui::TableNextColumn();
      draw_group(ui, "View", Group::view);
      draw_shortcut("Zoom about the cursor", "Wheel");
      draw_shortcut("Pan", "Drag, Shift+arrows");
      draw_shortcut("Isolate an id, or see a warp", "Click");
      draw_shortcut("Left side of the wipe", "Shift+view");
      draw_shortcut("Move the wipe", "Ctrl+arrows");
      draw_shortcut("Go from control to control", "Tab");
      next_row(px(8));
      draw_group(ui, "Frames", Group::frames);
      ImGui::TableNextColumn();
      draw_group(ui, "Speed", Group::speed);
      draw_shortcut("Choose a version", "1 to 9, 0");
      draw_shortcut("Make it the baseline", "Shift+pick");
      next_row(px(8));
      draw_group(ui, "Edit", Group::edit);
      draw_shortcut("Type a slider's value", "Ctrl+click");
      ImGui::EndTable();
    }
    ImGui::PopStyleVar(2);
    return true;
  });
}

}  // namespace kernelscope::viewer

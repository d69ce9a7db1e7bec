// The bar along the top: files on the left, the operation in the middle, the rest on the right.
#include <algorithm>
#include <array>
#include <cmath>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

constexpr ButtonLook quiet{.quiet = true};

// A small ladder of timings.
void draw_name() {
  ImGui::Dummy({px(34) + width_of("Kernelscope", type::strong), ImGui::GetFrameHeight()});
  const ImVec2 left = last_item().from_left();
  constexpr std::array colors{color::faint, color::accent, color::good};
  for (std::size_t i = 0; i < colors.size(); ++i) {
    const auto step = static_cast<float>(i);
    const ImVec2 corner = left + px(0, 5 * step - 7);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + px(16 - 5 * step, 3.4F),
                                              colors.at(i), px(1));
  }
  draw_text(left + px(24, 0), "Kernelscope", {color::text, type::strong});
}

void menu(const Ui& ui, const char* label, std::initializer_list<Do> items) {
  if (!begin_menu(label, label)) return;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(16, 9));
  for (const Do item : items) action_menu_item(ui, item);
  ImGui::PopStyleVar();
  ImGui::EndPopup();
}

void draw_operations(const Ui& ui, float width) {
  std::vector<std::string> names;
  for (const Operation operation : operations()) names.push_back(capitalised(name_of(operation)));
  const std::vector<std::string_view> labels(names.begin(), names.end());
  if (const auto clicked = segments(labels, static_cast<int>(ui.state.operation), width)) {
    choose_operation(ui.state, operations()[*clicked]);
  }
}

}  // namespace

void draw_toolbar(const Ui& ui) {
  draw_name();
  ImGui::SameLine();
  action_button(ui, Do::open, "Open", quiet);
  ImGui::SameLine(0, 0);
  action_button(ui, Do::generate, "Generate", quiet);
  ImGui::SameLine(0, px(10));
  constexpr std::array<std::string_view, 2> readings{"As picture", "As mask"};
  if (const auto clicked = segments(readings, reads_ids(ui.state.settings()) ? 1 : 0, px(166))) {
    read_as_mask(ui.state, *clicked == 1);
  }

  const float width = px(400);
  const float used = ImGui::GetItemRectMax().x + px(20);
  ImGui::SameLine(std::max(used, std::floor((ImGui::GetWindowWidth() - width) / 2)));
  draw_operations(ui, width);

  float right = ImGui::GetWindowWidth() - px(8);
  for (const char* label : {"Source", "New kernel", "Copy", "Save", "Help"})
    right -= button_width(label);
  ImGui::SameLine(right);
  action_button(ui, Do::source, "Source", {.on = ui.state.display.source, .quiet = true});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::new_kernel, "New kernel", quiet);
  ImGui::SameLine(0, 0);
  menu(ui, "Copy", {Do::copy_command, Do::copy_opencv});
  ImGui::SameLine(0, 0);
  menu(ui, "Save", {Do::save_overlays, Do::save_plain, Do::export_boxes, Do::screenshot});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::help, "Help", quiet);
}

}  // namespace kernelscope::viewer

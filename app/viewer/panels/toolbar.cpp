// The bar along the top: files and the ready chains on the left, and the rest on the right.
#include <fmt/core.h>

#include <array>
#include <tuple>

#include "app/base/failure.hpp"
#include "app/user_kernel/starter.hpp"
#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

constexpr ButtonLook quiet{.quiet = true};

constexpr float readings_width = 166;

float name_width() { return px(34) + width_of("Kernelscope", type::strong); }

// A small ladder of timings.
void draw_name() {
  ImGui::Dummy({name_width(), ImGui::GetFrameHeight()});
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

void draw_typed_crop(State& state) {
  std::string text = state.wanted.crop ? crop_text(*state.wanted.crop) : "";
  if (!text_field("Region", "WxH+X+Y", text)) return;
  const std::string failure = failure_of(
      [&] { state.wanted.crop = text.empty() ? std::nullopt : std::optional(parse_crop(text)); });
  if (!failure.empty()) say(state, {"The region " + failure, true});
  ImGui::CloseCurrentPopup();
}

void draw_examples(State& state) {
  ImGui::Separator();
  for (const auto& [name, lesson] : user_kernel::examples) {
    const std::string title = fmt::format("Example: {}", name);
    if (ImGui::MenuItem(title.c_str(), std::string(lesson).c_str())) {
      state.example = name;
      state.errands.push_back(Errand::new_operation);
    }
    name_last_item(title);
  }
}

void menu(const Ui& ui, const char* label, std::initializer_list<Do> items,
          void (*more)(State&) = nullptr) {
  if (!begin_menu(label, label)) return;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(16, 9));
  for (const Do item : items) action_menu_item(ui, item);
  if (more != nullptr) more(ui.state);
  ImGui::PopStyleVar();
  ImGui::EndPopup();
}

void draw_ready_chains(const Ui& ui) {
  const std::vector<StepId> running = ui.state.running();
  for (const auto& [which, action, label] : {std::tuple(Ready::edges, Do::edges_chain, "Edges"),
                                             std::tuple(Ready::boxes, Do::boxes_chain, "Boxes"),
                                             std::tuple(Ready::count, Do::count_chain, "Count"),
                                             std::tuple(Ready::color, Do::color_chain, "Color")}) {
    ImGui::SameLine(0, px(which == Ready::edges ? 24 : 4));
    action_button(ui, action, label,
                  {.on = running == step_ids(ready_chain(which, ui.state.chains.input))});
  }
}

float right_group_width() {
  float width = px(8);
  for (const char* label : {"Source", "Trace", "Your own", "Edit", "Copy", "Save", "Help"})
    width += button_width(label);
  return width;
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
  if (const auto clicked =
          segments(readings, ui.state.chains.reads_ids() ? 1 : 0, px(readings_width))) {
    read_as_mask(ui.state, *clicked == 1);
  }
  draw_ready_chains(ui);

  ImGui::SameLine(ImGui::GetWindowWidth() - right_group_width());
  action_button(ui, Do::source, "Source", {.on = ui.state.display.source, .quiet = true});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::trace, "Trace", {.on = ui.state.trace.is_open, .quiet = true});
  ImGui::SameLine(0, 0);
  menu(ui, "Your own", {Do::new_kernel, Do::new_operation}, draw_examples);
  ImGui::SameLine(0, 0);
  menu(ui, "Edit", {Do::undo, Do::redo, Do::draw_crop, Do::whole_image}, draw_typed_crop);
  ImGui::SameLine(0, 0);
  menu(ui, "Copy", {Do::copy_command, Do::copy_opencv, Do::copy_python});
  ImGui::SameLine(0, 0);
  menu(ui, "Save",
       {Do::save_overlays, Do::save_plain, Do::save_as, Do::save_chain, Do::export_boxes,
        Do::export_frames, Do::screenshot});
  ImGui::SameLine(0, 0);
  action_button(ui, Do::help, "Help", quiet);
}

}  // namespace kernelscope::viewer

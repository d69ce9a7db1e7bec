// Save As: what, where, and for an overlay how wide.
#include <fmt/core.h>

#include <filesystem>

#include "app/chain/reshape.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/state/saves.hpp"

namespace kernelscope::viewer {

bool SaveForm::draw_contents(const Ui& ui) {
  State& state = ui.state;
  SaveAs& wanted = state.save_as;
  const live::Snapshot& snapshot = *ui.results.snapshot;
  const Size size = snapshot.request.image->size();
  const bool appears = ImGui::IsWindowAppearing();
  if (appears) wanted.width = std::max(wanted.width, size.width);
  int what = static_cast<int>(wanted.what);
  if (choice_field("Save", {"Overlay", "Plain result", "Table", "Chain"}, what) || appears) {
    wanted.what = static_cast<Saved>(what);
    wanted.path = suggested_path(state, snapshot, wanted.what);
    warned_of_.clear();
    problem_.clear();
  }
  if (appears) ImGui::SetKeyboardFocusHere();
  text_field("Name", "", wanted.path);
  bool entered = ImGui::IsItemDeactivated();

  ImGui::BeginDisabled(wanted.what != Saved::overlay);
  field_label("Width");
  ImGui::SetNextItemWidth(px(110));
  ImGui::InputScalar("##width", ImGuiDataType_S32, &wanted.width);
  entered |= ImGui::IsItemDeactivated();
  name_last_item("Saved width");
  if (wanted.what == Saved::overlay && wanted.width >= size.width) {
    draw_text(last_item().from_right(-px(12)),
              fmt::format("× {} pixels, from {}", size_at_width(size, wanted.width).height,
                          size_text(size.width, size.height)),
              {color::muted, type::small});
  }
  ImGui::EndDisabled();
  const Row note = next_row(px(24));
  draw_text(note.from_left(), problem_, {color::warning, type::small, Align::left, note.width()});

  const std::string path = with_home(wanted.path);
  // Enter belongs to a control that Tab has reached.
  entered |= (ImGui::GetIO().ConfigFlags & ImGuiConfigFlags_NavEnableKeyboard) == 0;
  entered &= ImGui::IsKeyPressed(ImGuiKey_Enter, false) ||
             ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
  if (!button("Save it", path == warned_of_ ? "Replace" : "Save",
              {.on = true, .width = note.width()}) &&
      !entered) {
    return true;
  }
  problem_ = save_as_problem(state, {wanted.what, path, wanted.width}, snapshot);
  std::error_code unknown;
  if (problem_.empty() && std::filesystem::exists(path, unknown) &&
      std::exchange(warned_of_, path) != path) {
    problem_ = "That file exists. Saving again replaces it.";
  }
  if (!problem_.empty()) return true;
  wanted.path = path;
  state.errands.push_back(Errand::save_as);
  return false;
}

bool SaveForm::draw(const Ui& ui) {
  return sheet("Save as", px(560, 0), [&] { return draw_contents(ui); });
}

}  // namespace kernelscope::viewer

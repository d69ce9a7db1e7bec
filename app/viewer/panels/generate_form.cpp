// Choosing a pattern, its size and its seed.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

void number_field(const char* label, ImGuiDataType type, void* value) {
  field_label(label);
  ImGui::PushID(label);
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputScalar("", type, value);
  ImGui::PopID();
  name_last_item(fmt::format("Pattern {}", label));
}

void draw_size(Size& size) {
  constexpr std::array<Size, 4> sizes{{{611, 397}, {1920, 1080}, {3840, 2160}, {7680, 4320}}};
  auto chosen = static_cast<int>(std::ranges::find(sizes, size) - sizes.begin());
  if (choice_field("Size", {"611 × 397", "1080p", "4K", "8K"}, chosen)) size = sizes.at(chosen);
  number_field("Width", ImGuiDataType_S32, &size.width);
  number_field("Height", ImGuiDataType_S32, &size.height);
}

}  // namespace

bool GenerateForm::draw_contents(const Ui& ui) {
  State& state = ui.state;
  if (ImGui::IsWindowAppearing()) origin_ = state.wanted.origin;
  for (const scenes::PatternInfo& info : scenes::patterns) {
    if (clickable_row(info.name, px(26), info.pattern == origin_.pattern)) {
      origin_.pattern = info.pattern;
      origin_.size = info.default_size;
    }
    draw_text(last_item().from_left(px(10)), capitalised(info.name));
    draw_text(last_item().from_left(px(84)), info.summary, {color::muted, type::small});
  }
  next_row(px(4));
  draw_size(origin_.size);
  number_field("Seed", ImGuiDataType_U32, &origin_.seed);
  next_row(px(4));
  if (!button("Make it", "Generate", {.on = true, .width = ImGui::GetContentRegionAvail().x}) &&
      !ImGui::IsKeyPressed(ImGuiKey_Enter)) {
    return true;
  }
  origin_.paths.clear();
  ++origin_.opening;
  state.wanted = {origin_, 0, state.chains.reads_ids() ? io::Content::mask : io::Content::picture};
  state.playing = false;
  return false;
}

bool GenerateForm::draw(const Ui& ui) {
  return sheet("Generate", px(420, 0), [&] { return draw_contents(ui); });
}

}  // namespace kernelscope::viewer

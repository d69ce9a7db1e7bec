// Playing, stepping and scrubbing through frames.
#include <fmt/core.h>

#include "app/viewer/actions.hpp"
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {
namespace {

// These draw on the last button. `way` is 1 for forwards and -1 for backwards.
void draw_arrow(float offset, float way) {
  const ImVec2 at = last_item().from_left(last_item().width() / 2) + px(offset, 0);
  // Clockwise either way, as smooth edges need.
  ImGui::GetWindowDrawList()->AddTriangleFilled(at + px(-4 * way, -5 * way), at + px(5 * way, 0),
                                                at + px(-4 * way, 5 * way), color::text);
}

void draw_bar(float offset) {
  const ImVec2 at = last_item().from_left(last_item().width() / 2) + px(offset, 0);
  ImGui::GetWindowDrawList()->AddRectFilled(at - px(1, 5), at + px(1.5F, 5), color::text);
}

}  // namespace

void draw_transport(const Ui& ui) {
  State& state = ui.state;
  const ButtonLook step{.quiet = true, .width = px(32)};
  action_button(ui, Do::previous_frame, "", step);
  draw_arrow(2, -1);
  draw_bar(-5);
  ImGui::SameLine(0, px(2));
  action_button(ui, Do::play, "", {.on = state.playing, .width = px(40)});
  if (state.playing) {
    draw_bar(-3);
    draw_bar(3);
  } else {
    draw_arrow(0, 1);
  }
  ImGui::SameLine(0, px(2));
  action_button(ui, Do::next_frame, "", step);
  draw_arrow(-2, 1);
  draw_bar(5);

  ImGui::SameLine(0, px(14));
  const int last = static_cast<int>(state.image->frames) - 1;
  int frame = static_cast<int>(state.wanted.frame);
  if (slider("Frame", frame, 0, last, fmt::format("%d / {}", last).c_str()))
    go_to_frame(state, frame);
  if (ImGui::IsItemActive()) state.playing = false;
}

}  // namespace kernelscope::viewer

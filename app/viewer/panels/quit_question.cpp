// What to do with an export that is under way when the window is to close.
#include "app/viewer/panels/panels.hpp"

namespace kernelscope::viewer {

bool draw_quit_question(const Ui& ui) {
  return sheet("An export is under way", px(430, 0), [&] {
    paragraph("Its file is written only at the end, so quitting now leaves none.", color::text,
              type::body);
    const bool waits = button("Quit when it is done", "Quit when it is done");
    ImGui::SameLine();
    const bool discards = button("Discard it and quit", "Discard it and quit");
    if (waits || discards)
      ui.state.errands.push_back(waits ? Errand::quit_after_export : Errand::quit_now);
    return !waits && !discards;
  });
}

}  // namespace kernelscope::viewer

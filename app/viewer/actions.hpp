// One table of actions drives the keys, the buttons, the menus and the help sheet.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "app/viewer/ui.hpp"
#include "app/viewer/widgets/widgets.hpp"

namespace kernelscope::viewer {

enum class Do : std::uint8_t {
  open,
  generate,
  read_as,
  screenshot,
  save_overlays,
  save_plain,
  save_as,
  save_chain,
  export_boxes,
  export_frames,
  copy_command,
  copy_opencv,
  copy_python,
  quit,
  undo,
  redo,
  draw_crop,
  whole_image,
  fit,
  actual_size,
  zoom_in,
  zoom_out,
  previous_view,
  next_view,
  wipe,
  over_picture,
  outline,
  removed,
  pick,
  show_all,
  help,
  edges_chain,
  boxes_chain,
  count_chain,
  color_chain,
  previous_step,
  next_step,
  add_step,
  switch_step,
  remove_step,
  move_step_back,
  move_step_on,
  previous_version,
  next_version,
  pin,
  retime,
  tile,
  sweep,
  block_grid,
  source,
  ptx,
  sass,
  new_kernel,
  new_operation,
  trace,
  previous_request,
  next_request,
  play,
  previous_frame,
  next_frame,
  first_frame,
};

enum class Group : std::uint8_t { files, edit, view, chain, speed, frames };

struct Action {
  Do id;
  Group group;
  const char* title;
  ImGuiKeyChord keys;
  void (*run)(const Ui&);
  // Why it cannot be done now, or null.
  const char* (*obstacle)(const Ui&) = nullptr;
};

std::span<const Action> actions();
// Its keys on a desktop, or in a browser's page.
ImGuiKeyChord keys_of(const Ui& ui, const Action& action);

void perform(const Ui& ui, Do id);
void action_button(const Ui& ui, Do id, std::string_view label, const ButtonLook& look = {});
void action_menu_item(const Ui& ui, Do id);

// A click or a digit on a rung: with Shift it becomes the baseline instead.
void pick_version(const Ui& ui, const Version& version, bool shift);

}  // namespace kernelscope::viewer

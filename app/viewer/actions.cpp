#include "app/viewer/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/user_kernel/starter.hpp"
#include "app/viewer/copying.hpp"
#include "app/viewer/keys.hpp"
#include "app/viewer/source/trace_choice.hpp"
#include "app/viewer/state/source_file.hpp"

namespace kernelscope::viewer {
namespace {

const char* needs_result(const Ui& ui) {
  return ui.results.snapshot ? nullptr : "There is no result yet";
}

// A command, a script and an exported table speak of the file.
const char* needs_files_result(const Ui& ui) {
  const auto& snapshot = ui.results.snapshot;
  return snapshot && snapshot->request.image->is_tiled() ? "Untile the image first"
                                                         : needs_result(ui);
}

const char* needs_built_in_steps(const Ui& ui) {
  return runs_users_operation(ui.state.chain()) ? "Switch your own operation off first" : nullptr;
}

const char* needs_recipe(const Ui& ui) {
  return needs_files_result(ui) != nullptr ? needs_files_result(ui) : needs_built_in_steps(ui);
}

const char* needs_small_image(const Ui& ui) {
  const auto& image = ui.state.image;
  return ui.state.wanted.tiled || (image && live::is_small(image->own_size))
             ? nullptr
             : "The image is large already";
}

const char* needs_boxes(const Ui& ui) {
  const auto& snapshot = ui.results.snapshot;
  return snapshot && snapshot->kind() == Kind::table ? needs_files_result(ui)
                                                     : "Show a Boxes or a Measure step first";
}

const char* needs_timing(const Ui& ui) {
  return ui.timings() != nullptr ? nullptr : "There is no timing yet";
}

const char* needs_blocks(const Ui& ui) {
  return ui.state.version().on_gpu() ? nullptr : "Only GPU versions have blocks";
}

const char* needs_timed_blocks(const Ui& ui) {
  return ui.state.machine.gpu ? needs_blocks(ui) : "A sweep needs a GPU";
}

const char* needs_starter(const Ui& ui) {
  return user_kernel::has_starter(ui.state.operation()) ? nullptr
                                                        : "This operation takes no kernel of yours";
}

const char* needs_device_code(const Ui& ui) {
  if (subject_of(ui.state, {})) return nullptr;
  return source_on_show(ui.state).diagnostics.empty() ? "Choose a GPU version first"
                                                      : "The kernel does not compile";
}

const char* needs_gpu(const Ui& ui) {
  return ui.state.machine.gpu ? nullptr : "A trace needs a GPU";
}

const char* needs_warp(const Ui& ui) {
  const trace::KernelTrace* kernel = traced_kernel(ui);
  return kernel != nullptr && !kernel->requests.empty() ? nullptr
                                                        : "Trace, and click a pixel first";
}

const char* needs_frames(const Ui& ui) {
  return ui.state.image && ui.state.image->frames > 1 ? nullptr : "Open a video or a folder first";
}

const char* needs_frames_table(const Ui& ui) {
  if (ui.results.exporting) return "An export is under way";
  if (const char* obstacle = needs_built_in_steps(ui)) return obstacle;
  return needs_frames(ui) != nullptr ? needs_frames(ui) : needs_boxes(ui);
}

const char* needs_past(const Ui& ui) {
  return ui.state.history.can_undo() ? nullptr : "There is nothing to undo";
}
const char* needs_future(const Ui& ui) {
  return ui.state.history.can_redo() ? nullptr : "There is nothing to redo";
}
const char* needs_crop(const Ui& ui) {
  return ui.state.wanted.crop ? nullptr : "This is the whole image";
}

template <Errand errand>
void order(const Ui& ui) {
  ui.state.errands.push_back(errand);
}

template <Dialog dialog>
void show(const Ui& ui) {
  ui.state.dialog = dialog;
}

template <bool Display::* option>
void flip(const Ui& ui) {
  ui.state.display.*option = !(ui.state.display.*option);
}

template <assembly::Language language>
void flip_assembly(const Ui& ui) {
  Display& display = ui.state.display;
  const bool is_open = display.source && display.assembly == language;
  display.assembly = is_open ? std::nullopt : std::optional(language);
  display.source = true;
  ui.state.code.scroll_assembly = true;
}

// The item `step` places on from `current`, round the ends.
template <class Items, class Item>
Item neighbour(const Items& items, Item current, int step) {
  const auto count = std::ssize(items);
  return items[(std::ranges::find(items, current) - items.begin() + count + step) % count];
}

template <int step>
void step_view(const Ui& ui) {
  const live::Snapshot& snapshot = *ui.results.snapshot;
  ui.state.display.view = neighbour(views_of(snapshot), shown_view(ui.state, snapshot), step);
}

template <int step>
void step_along_chain(const Ui& ui) {
  choose_step(ui.state, neighbour(ui.state.chains.strip().order, ui.state.focus(), step));
}

// To the nearest place that way where it fits.
template <int way>
void move_along_chain(const Ui& ui) {
  const StepId id = ui.state.focus();
  const Chains& chains = ui.state.chains;
  // Going back past the first place wraps, which ends the loop too.
  for (std::size_t place = chains.strip().place_of(id); place <= chains.strip().order.size();
       place += way) {
    if (!chains.can_move(id, place)) continue;
    ui.state.chosen = id;
    return move_step(ui.state, id, place);
  }
}

std::size_t place_after_focus(const State& state) {
  return state.chains.strip().place_of(state.focus()) + 1;
}

const char* needs_room_for_step(const Ui& ui) {
  return ui.state.chains.offers_at(place_after_focus(ui.state)).empty()
             ? "No step fits after this one"
             : nullptr;
}

void offer_steps(const Ui& ui) {
  ui.state.adding_at = place_after_focus(ui.state);
  ui.state.dialog = Dialog::add_step;
}

template <void (*edit)(State&, StepId)>
void edit_focus(const Ui& ui) {
  ui.state.chosen = ui.state.focus();
  edit(ui.state, ui.state.chosen);
}

template <Ready which>
void take_chain(const Ui& ui) {
  take_ready_chain(ui.state, which);
}

void flip_outline(const Ui& ui) {
  Marks& marks = ui.state.display.marks_of(ui.state.operation());
  marks.outline = !marks.outline;
}

template <int step>
void step_version(const Ui& ui) {
  auto ladder = ladder_of(ui.state);
  std::erase_if(ladder, [&](const Version* version) { return !can_choose(ui.state, *version); });
  choose_version(ui.state, *neighbour(ladder, &ui.state.version(), step));
}

template <int step>
void step_frame(const Ui& ui) {
  ui.state.playing = false;
  go_to_frame(ui.state, static_cast<std::int64_t>(ui.state.wanted.frame) + step);
}

void zoom_to(const Ui& ui, double zoom) {
  ui.state.camera.fit = false;
  ui.state.camera.zoom = zoom;
}

std::string label_of(const Version& version, BlockShape block) {
  if (!version.on_gpu()) return std::string(version.name);
  return fmt::format("{} {}×{}", version.name, block.width, block.height);
}

void pin(const Ui& ui) {
  const live::Timings& timings = *ui.timings();
  const Settings& settings = timings.settings;
  ui.state.baseline = {ui.state.shown(), label_of(version_of(settings), block_of(settings)),
                       timings.size, timings.timing,
                       timings.settled ? std::nullopt : std::optional(settings)};
  ui.state.pinned = ui.results.snapshot;
  ui.state.display.wipes_pinned = true;
}

void sweep(const Ui& ui) {
  ++ui.state.sweeps;
  ui.state.tab = Tab::sweep;
}

constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
constexpr ImGuiKeyChord shifted = ImGuiMod_Shift;
constexpr ImGuiKeyChord ctrl_shift = ImGuiMod_Ctrl | ImGuiMod_Shift;

// clang-format off
constexpr std::array table = std::to_array<Action>({
  {Do::open, Group::files, "Open a file or a folder", ctrl | ImGuiKey_O, show<Dialog::open>},
  {Do::generate, Group::files, "Generate an image", ctrl | ImGuiKey_G, show<Dialog::generate>},
  {Do::read_as, Group::files, "Read as a picture or a mask", ImGuiKey_M,
   [](const Ui& ui) { read_as_mask(ui.state, !ui.state.chains.reads_ids()); }},
  {Do::save_overlays, Group::files, "Save with overlays", ctrl | ImGuiKey_S,
   order<Errand::save_overlays>, needs_result},
  {Do::save_plain, Group::files, "Save the plain result", ctrl_shift | ImGuiKey_S,
   order<Errand::save_plain>, needs_result},
  {Do::save_as, Group::files, "Save as…", ctrl | ImGuiMod_Alt | ImGuiKey_S, show<Dialog::save_as>,
   needs_result},
  {Do::save_chain, Group::files, "Save the chain", ctrl | ImGuiKey_P, order<Errand::save_chain>,
   needs_result},
  {Do::screenshot, Group::files, "Save a screenshot", ImGuiKey_S, order<Errand::screenshot>},
  {Do::export_boxes, Group::files, "Export the table", ctrl | ImGuiKey_E,
   order<Errand::export_boxes>, needs_boxes},
  {Do::export_frames, Group::files, "Export every frame's table", ctrl_shift | ImGuiKey_E,
   order<Errand::export_frames>, needs_frames_table},
  {Do::copy_command, Group::files, "Copy as a command line", ctrl | ImGuiKey_C, copy_command,
   needs_files_result},
  {Do::copy_opencv, Group::files, "Copy as an OpenCV script", ctrl_shift | ImGuiKey_C,
   [](const Ui& ui) { copy_script(ui, ScriptLibrary::opencv); }, needs_recipe},
  {Do::copy_python, Group::files, "Copy as Python package calls", ctrl | ImGuiMod_Alt | ImGuiKey_C,
   [](const Ui& ui) { copy_script(ui, ScriptLibrary::kernelscope); }, needs_recipe},
  {Do::quit, Group::files, "Quit", ctrl | ImGuiKey_Q, order<Errand::quit>},

  {Do::undo, Group::edit, "Undo", ctrl | ImGuiKey_Z,
   [](const Ui& ui) { return_to(ui.state, ui.state.history.undo()); }, needs_past},
  {Do::redo, Group::edit, "Redo", ctrl_shift | ImGuiKey_Z,
   [](const Ui& ui) { return_to(ui.state, ui.state.history.redo()); }, needs_future},
  {Do::draw_crop, Group::edit, "Draw a region to keep", ImGuiKey_K,
   [](const Ui& ui) { ui.state.draws_crop = !ui.state.draws_crop; }, needs_files_result},
  {Do::whole_image, Group::edit, "Back to the whole image", ImGuiMod_Shift | ImGuiKey_K,
   [](const Ui& ui) { ui.state.wanted.crop.reset(); }, needs_crop},

  {Do::fit, Group::view, "Fit the image", ImGuiKey_F,
   [](const Ui& ui) { ui.state.camera.fit = true; }},
  {Do::actual_size, Group::view, "Pixel for pixel", ctrl | ImGuiKey_0,
   [](const Ui& ui) { zoom_to(ui, 1); }},
  {Do::zoom_in, Group::view, "Zoom in", ImGuiKey_Equal,
   [](const Ui& ui) { zoom_to(ui, ui.state.camera.zoom * 2); }},
  {Do::zoom_out, Group::view, "Zoom out", ImGuiKey_Minus,
   [](const Ui& ui) { zoom_to(ui, ui.state.camera.zoom / 2); }},
  {Do::previous_view, Group::view, "Previous view", ImGuiKey_Comma, step_view<-1>, needs_result},
  {Do::next_view, Group::view, "Next view", ImGuiKey_Period, step_view<1>, needs_result},
  {Do::wipe, Group::view, "Wipe between two views", ImGuiKey_W, flip<&Display::wiping>},
  {Do::over_picture, Group::view, "Lay over the picture", ImGuiKey_O, flip<&Display::over_picture>},
  {Do::outline, Group::view, "Outline or fill the ids", ImGuiKey_L, flip_outline},
  {Do::removed, Group::view, "Dim what was removed", ImGuiKey_D, flip<&Display::removed>},
  {Do::pick, Group::view, "Click the middle pixel", ImGuiKey_I,
   [](const Ui& ui) { ui.state.selection.picks_middle = true; }, needs_result},
  {Do::show_all, Group::view, "Show all ids, close messages", ImGuiKey_Escape,
   [](const Ui& ui) {
     ui.state.selection = {};
     ui.state.trace.pixel.reset();
     ui.state.draws_crop = false;
     ui.state.toasts.clear();
   }},
  {Do::help, Group::view, "Shortcuts (also ?)", ImGuiKey_F1, show<Dialog::help>},

  {Do::edges_chain, Group::chain, "The chain for edges", ctrl | ImGuiKey_1, take_chain<Ready::edges>},
  {Do::boxes_chain, Group::chain, "The chain for boxes", ctrl | ImGuiKey_2, take_chain<Ready::boxes>},
  {Do::count_chain, Group::chain, "The chain for counting", ctrl | ImGuiKey_3,
   take_chain<Ready::count>},
  {Do::color_chain, Group::chain, "The chain for colours", ctrl | ImGuiKey_4,
   take_chain<Ready::color>},
  {Do::previous_step, Group::chain, "Previous step", ImGuiKey_PageUp, step_along_chain<-1>},
  {Do::next_step, Group::chain, "Next step", ImGuiKey_PageDown, step_along_chain<1>},
  {Do::add_step, Group::chain, "Add a step after it", ImGuiKey_N, offer_steps, needs_room_for_step},
  {Do::switch_step, Group::chain, "Switch it off or on", ImGuiKey_E, edit_focus<switch_step>},
  {Do::remove_step, Group::chain, "Remove it", ImGuiKey_Delete, edit_focus<remove_step>},
  {Do::move_step_back, Group::chain, "Move it back", ctrl | ImGuiKey_PageUp, move_along_chain<-1>},
  {Do::move_step_on, Group::chain, "Move it on", ctrl | ImGuiKey_PageDown, move_along_chain<1>},

  {Do::previous_version, Group::speed, "Previous version", ImGuiKey_UpArrow, step_version<-1>},
  {Do::next_version, Group::speed, "Next version", ImGuiKey_DownArrow, step_version<1>},
  {Do::pin, Group::speed, "Pin this result and its time", ImGuiKey_B, pin, needs_timing},
  {Do::retime, Group::speed, "Time everything again", ImGuiKey_R,
   [](const Ui& ui) { ++ui.state.retimings; }},
  {Do::tile, Group::speed, "Tile a small image to 4K, or untile", ImGuiKey_T,
   [](const Ui& ui) { ui.state.wanted.tiled = !ui.state.wanted.tiled; }, needs_small_image},
  {Do::sweep, Group::speed, "Sweep the block shapes", ImGuiKey_H, sweep, needs_timed_blocks},
  {Do::block_grid, Group::speed, "Draw the block grid", ImGuiKey_G, flip<&Display::block_grid>,
   needs_blocks},
  {Do::source, Group::speed, "Show the source", ImGuiKey_C, flip<&Display::source>},
  {Do::ptx, Group::speed, "Show the PTX", ImGuiKey_P, flip_assembly<assembly::Language::ptx>,
   needs_device_code},
  {Do::sass, Group::speed, "Show the SASS", ImGuiKey_A, flip_assembly<assembly::Language::sass>,
   needs_device_code},
  {Do::trace, Group::speed, "Trace each line and block", ImGuiKey_X,
   [](const Ui& ui) { ui.state.trace = {.is_open = !ui.state.trace.is_open}; }, needs_gpu},
  {Do::previous_request, Group::speed, "The warp's previous request", ImGuiKey_LeftBracket,
   [](const Ui& ui) { step_request(ui, -1); }, needs_warp},
  {Do::next_request, Group::speed, "The warp's next request", ImGuiKey_RightBracket,
   [](const Ui& ui) { step_request(ui, 1); }, needs_warp},
  {Do::new_kernel, Group::speed, "Write a kernel of your own", ctrl | ImGuiKey_N,
   order<Errand::new_kernel>, needs_starter},
  {Do::new_operation, Group::speed, "Write an operation of your own", ctrl_shift | ImGuiKey_N,
   order<Errand::new_operation>},

  {Do::play, Group::frames, "Play or pause", ImGuiKey_Space,
   [](const Ui& ui) { ui.state.playing = !ui.state.playing; }, needs_frames},
  {Do::previous_frame, Group::frames, "Previous frame", ImGuiKey_LeftArrow, step_frame<-1>,
   needs_frames},
  {Do::next_frame, Group::frames, "Next frame", ImGuiKey_RightArrow, step_frame<1>, needs_frames},
  {Do::first_frame, Group::frames, "First frame", ImGuiKey_Home,
   [](const Ui& ui) { go_to_frame(ui.state, 0); }, needs_frames},
});
// clang-format on

// For those that some browser keeps for its tabs, its windows, its zoom or its own tools.
constexpr auto keys_in_a_page =
    std::to_array<std::pair<Do, ImGuiKeyChord>>({{Do::save_plain, shifted | ImGuiKey_S},
                                                 {Do::export_frames, shifted | ImGuiKey_T},
                                                 {Do::copy_opencv, shifted | ImGuiKey_O},
                                                 {Do::quit, ctrl | ImGuiMod_Alt | ImGuiKey_X},
                                                 {Do::actual_size, ImGuiKey_Z},
                                                 {Do::edges_chain, shifted | ImGuiKey_E},
                                                 {Do::boxes_chain, shifted | ImGuiKey_B},
                                                 {Do::count_chain, shifted | ImGuiKey_C},
                                                 {Do::color_chain, shifted | ImGuiKey_H},
                                                 {Do::move_step_back, shifted | ImGuiKey_PageUp},
                                                 {Do::move_step_on, shifted | ImGuiKey_PageDown},
                                                 {Do::new_kernel, ImGuiKey_U},
                                                 {Do::new_operation, shifted | ImGuiKey_U}});

const Action& action_of(Do id) { return *std::ranges::find(table, id, &Action::id); }

const char* obstacle_to(const Ui& ui, const Action& action) {
  return action.obstacle != nullptr ? action.obstacle(ui) : nullptr;
}

}  // namespace

std::span<const Action> actions() { return table; }

ImGuiKeyChord keys_of(const Ui& ui, const Action& action) {
  for (const auto& [id, keys] : keys_in_a_page) {
    if (ui.graphics.is_served && id == action.id) return keys;
  }
  return action.keys;
}

void perform(const Ui& ui, Do id) {
  const Action& action = action_of(id);
  if (obstacle_to(ui, action) == nullptr) action.run(ui);
}

void pick_version(const Ui& ui, const Version& version, bool shift) {
  const bool has_stand_in = can_choose(ui.state, version) && !is_users(version.operation);
  if (!can_run(ui.state, version) && !has_stand_in && !shift) {
    choose_version(ui.state, version);
    ui.state.display.source = true;
    ui.state.code = {&version};
    return;
  }
  if (!shift) return choose_version(ui.state, version);
  if (&version == &ui.state.version()) return perform(ui, Do::pin);
  if (const Reading reading = ui.rung(version); reading.timing && !reading.is_recorded) {
    ui.state.baseline = {ui.state.shown(), label_of(version, version.blocks.preferred),
                         ui.state.image->size(), *reading.timing};
  }
}

void action_button(const Ui& ui, Do id, std::string_view label, const ButtonLook& look) {
  const Action& action = action_of(id);
  const char* obstacle = obstacle_to(ui, action);
  ImGui::BeginDisabled(obstacle != nullptr);
  if (button(action.title, label, look)) action.run(ui);
  ImGui::EndDisabled();
  tooltip(obstacle != nullptr
              ? obstacle
              : fmt::format("{}   {}", action.title, keys_text(keys_of(ui, action))));
}

void action_menu_item(const Ui& ui, Do id) {
  const Action& action = action_of(id);
  const char* obstacle = obstacle_to(ui, action);
  if (ImGui::MenuItem(action.title, keys_text(keys_of(ui, action)).c_str(), false,
                      obstacle == nullptr))
    action.run(ui);
  name_last_item(action.title);
  if (obstacle != nullptr) tooltip(obstacle);
}

}  // namespace kernelscope::viewer

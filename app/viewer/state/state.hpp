// Everything that the user has chosen. Panels edit it; the controller makes it come true.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/datasets/box_export.hpp"
#include "app/live/results.hpp"
#include "app/live/saving.hpp"
#include "app/user_kernel/watcher.hpp"
#include "app/viewer/state/canvas_views.hpp"
#include "app/viewer/state/history.hpp"

namespace kernelscope::viewer {

struct Camera {
  bool fit = true;
  double x = 0;  // the point of the image in the middle of the canvas
  double y = 0;
  double zoom = 1;  // the framebuffer's pixels to one of the image's
};

// What has been chosen in the Source panel. It lasts until another version is.
struct CodeChoice {
  const Version* version = nullptr;  // in place of the chosen one, as this one cannot run
  std::string file = {};             // or else the version's first
  std::string routine = {};          // likewise
  int line = 0;
  bool scroll_source = false;
  bool scroll_assembly = false;
};

// How objects are drawn.
struct Marks {
  bool outline = false;
  bool boxes = true;
  bool tags = true;
};

struct Display {
  std::optional<CanvasView> view = {};  // the result, if empty or not computed
  bool wiping = false;
  CanvasView wipe_view = {};
  bool wipes_pinned = false;  // in place of that view, while there is such a result
  float wipe = 0.5F;          // of the canvas's width
  int opacity = 80;           // percent
  bool over_picture = true;
  Marks marks = {};
  Marks measured_marks = {.outline = true, .boxes = false};  // these hide no small object
  bool removed = false;  // what the steps have removed shows dimmed
  bool block_grid = false;
  bool source = false;
  float source_share = 0.5F;                        // of the height that it shares with the canvas
  float table_share = 0.36F;                        // likewise
  std::optional<assembly::Language> assembly = {};  // beside the source

  // For the result of that operation.
  [[nodiscard]] Marks& marks_of(Operation last) {
    return describe(last).has_sums ? measured_marks : marks;
  }
  [[nodiscard]] const Marks& marks_of(Operation last) const {
    return describe(last).has_sums ? measured_marks : marks;
  }
};

struct TraceChoice {
  bool is_open = false;
  std::optional<trace::Pixel> pixel = {};
  std::string stage = {};  // or else the main kernel's
  std::optional<trace::Metric> heat = {};
  std::size_t request = 0;                  // of the followed warp, from 1; 0 for all
  std::optional<std::uint32_t> block = {};  // under the cursor, on the image or in the timeline

  [[nodiscard]] bool shows_time() const { return is_open && heat == trace::Metric::time; }
};

struct Selection {
  std::optional<std::uint32_t> isolated = {};
  std::optional<std::uint32_t> under_canvas = {};  // under the cursor there
  std::optional<std::uint32_t> under_table = {};
  bool scroll_table = false;
  bool move_canvas = false;
  bool picks_middle = false;  // of the canvas, as a click there would
};

struct Baseline {
  StepId step = {};
  std::string label = {};
  Size size = {};
  Timing timing = {};
  // Pinned before its timing had settled, it follows these settings' timings until they have.
  std::optional<Settings> settling = {};
};

struct Toast {
  live::Message message = {};
  double seconds_left = 6;  // an error stays until it is dismissed
};

enum class Tab : std::uint8_t { kernels, sweep };
enum class Dialog : std::uint8_t {
  none,
  open,
  open_photo,
  open_input,
  generate,
  save_as,
  help,
  add_step,
  quit
};

enum class Saved : std::uint8_t { overlay, plain, table, chain };

struct SaveAs {
  Saved what = Saved::overlay;
  std::string path = {};
  int width = 0;  // of an overlay
};

// What a panel asks for that is more than a change of state.
enum class Errand : std::uint8_t {
  screenshot,
  save_overlays,
  save_plain,
  save_chain,
  save_as,
  export_boxes,
  export_frames,
  cancel_export,
  new_kernel,
  new_operation,
  quit,  // asks first while an export is under way
  quit_after_export,
  quit_now
};

struct State {
  live::Machine machine;
  live::Wanted wanted;
  bool loading = false;
  std::shared_ptr<const live::Image> image;
  bool opened_as_mask = false;  // or declared one since
  bool splits_unasked = false;  // label is on only because the mask is black and white
  bool playing = false;

  Chains chains;
  StepId chosen = Operation::canny;  // it may be off: see shown()
  Memory memory = Memory::device;    // where a step runs whose version nobody chose
  Contrast contrast;
  TableOptions table;
  History history;
  int retimings = 0;
  int sweeps = 0;
  std::optional<Baseline> baseline;
  std::shared_ptr<const SavedBench> saved_bench;
  std::shared_ptr<const live::Snapshot> pinned;
  std::string_view example;  // what a new operation starts from, if not the plain start
  std::string kernel_path;
  user_kernel::Watcher::State kernel;

  Camera camera;
  Display display;
  Selection selection;
  CodeChoice code;
  TraceChoice trace;
  bool draws_crop = false;  // the next drag on the canvas does
  Tab tab = Tab::kernels;
  Dialog dialog = Dialog::none;
  std::size_t adding_at = 0;                     // the place in the strip of Dialog::add_step
  std::pair<StepId, std::string> further_input;  // that Dialog::open_input is for
  live::Export last_export;
  std::string save_folder;
  SaveAs save_as;
  std::vector<Errand> errands;
  std::vector<Toast> toasts;
  std::vector<std::string> recent;
  std::vector<std::string> opened;        // those that this window added, oldest first
  std::map<std::string, Preset> presets;  // that the recent files last had

  // The steps that run. Without a GPU, none does after a user's operation.
  [[nodiscard]] std::vector<StepId> running() const;
  [[nodiscard]] Settings chain() const;
  // The step whose result and ladder are on show: the chosen one, or else the last running one
  // before it.
  [[nodiscard]] StepId shown() const;
  // The one that the keys edit: the chosen step if it is in the strip, even if it does not run.
  [[nodiscard]] StepId focus() const { return chains.strip().has(chosen) ? chosen : shown(); }

  [[nodiscard]] Operation operation() const { return shown().operation; }
  [[nodiscard]] Step& step() { return chains[shown()]; }
  [[nodiscard]] const Version& version() const { return version_of(chains[shown()], memory); }
  [[nodiscard]] BlockShape block() const { return block_of(chains[shown()], memory); }
  // The chain up to that step.
  [[nodiscard]] Settings settings() const { return until(chain(), shown()); }
};

// Edges, with a level for the threshold that suits a photograph if `starts_at_otsu`.
State initial_state(const live::Machine& machine, bool starts_at_otsu = true);

// Whether that version of the step on show takes only 8 bits, and would get more.
bool is_too_shallow(const State& state, const Version& version);
bool can_run(const State& state, const Version& version);
// With no GPU, `cpu` runs in the place of a built-in GPU version, and a user's operation has a
// chosen rung though none can run.
bool can_choose(const State& state, const Version& version);

std::vector<const Version*> ladder_of(const State& state);

void say(State& state, const live::Message& message);
// A .cu file becomes the user's kernel, and a .json the chain or the ladder's baseline; anything
// else is the image or the sequence.
void open_paths(State& state, const std::vector<std::string>& paths);
void choose_step(State& state, StepId id);
// Each edit of the chain does nothing where it would not be legal.
void add_step(State& state, std::size_t place, Operation operation);
void move_step(State& state, StepId id, std::size_t place);
void switch_step(State& state, StepId id);
void remove_step(State& state, StepId id);
void take_ready_chain(State& state, Ready which);
void choose_version(State& state, const Version& version);
// As the command does, measure then has a row for each region of a black and white mask.
void split_if_black_and_white(State& state);
// Before another file opens, and before the settings are stored.
void undo_unasked_split(State& state);
void read_as_mask(State& state, bool mask);
// How the chain needs the open file to be read.
io::ReadOptions reading_of(const State& state);
// For the present chain.
Contrast contrast_for(const State& state, const io::ReadOptions& reading);
// All the choices that decide the whole chain's result.
Preset preset_of(const State& state);
// The versions and block shapes stay.
void apply_preset(State& state, const Preset& preset);
History::Moment moment_of(const State& state);
void return_to(State& state, const History::Moment& moment);

void add_recent(State& state, const std::string& path);
void go_to_frame(State& state, std::int64_t frame);

}  // namespace kernelscope::viewer

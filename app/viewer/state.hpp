// Everything that the user has chosen. Panels edit it; the controller makes it come true.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/box_export.hpp"
#include "app/pipeline/live/results.hpp"
#include "app/pipeline/user_kernel/watcher.hpp"
#include "app/viewer/canvas_views.hpp"
#include "app/viewer/history.hpp"

namespace kernelscope::viewer {

using live::Settings;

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

struct Display {
  std::optional<CanvasView> view = {};  // the result, if empty or not computed
  bool wiping = false;
  CanvasView wipe_view = {};
  bool wipes_pinned = false;  // in place of that view, while there is such a result
  float wipe = 0.5F;          // of the canvas's width
  int opacity = 80;           // percent
  bool over_picture = true;
  bool outline = false;
  bool removed = false;  // what the steps have removed shows dimmed
  bool block_grid = false;
  bool source = false;
  float source_share = 0.52F;                       // of the height that it shares with the canvas
  float table_share = 0.36F;                        // likewise
  std::optional<assembly::Language> assembly = {};  // beside the source
};

struct TraceChoice {
  bool is_open = false;
  std::optional<trace::Pixel> pixel = {};
  std::string stage = {};  // or else the main kernel's
  std::optional<trace::Metric> heat = {};
  std::size_t request = 0;  // of the followed warp, from 1; 0 for all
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
  Operation operation = {};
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

enum class Tab : std::uint8_t { adjust, blocks, kernels, boxes };
enum class Dialog : std::uint8_t { none, open, open_photo, generate, save_as, help };

enum class Saved : std::uint8_t { overlay, plain, table, chain };

struct SaveAs {
  Saved what = Saved::overlay;
  std::string path = {};
  int width = 0;  // of an overlay
};

// What a panel asks for that is more than a change of state.
enum class Command : std::uint8_t {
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
  quit
};

struct State {
  live::Machine machine;
  live::Wanted wanted;
  bool loading = false;
  std::shared_ptr<const live::Image> image;
  bool opened_as_mask = false;  // or declared one since
  bool splits_unasked = false;  // label is on only because the mask is black and white
  std::string photo_path;
  std::shared_ptr<const live::Image> photo;
  bool playing = false;

  Settings chain;
  Operation chosen = Operation::canny;  // kept while it does not run: see operation()
  pipeline::TableOptions table;
  History history;
  int retimings = 0;
  int sweeps = 0;
  std::optional<Baseline> baseline;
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
  Tab tab = Tab::adjust;
  Dialog dialog = Dialog::none;
  io::BoxFormat export_format = io::BoxFormat::csv;
  std::string save_folder;
  SaveAs save_as;
  std::vector<Command> commands;
  std::vector<Toast> toasts;
  std::vector<std::string> recent;
  std::vector<std::string> opened;                  // those that this window added, oldest first
  std::map<std::string, pipeline::Preset> presets;  // that the recent files last had

  // The step whose result and ladder are on show: the chosen one, or else the last that runs.
  [[nodiscard]] Operation operation() const;
  [[nodiscard]] pipeline::Step& step() { return chain[operation()]; }
  [[nodiscard]] const Version& version() const { return version_of(chain, operation()); }
  [[nodiscard]] BlockShape block() const { return block_of(chain, operation()); }
  // The chain up to that step.
  [[nodiscard]] Settings settings() const { return until(chain, operation()); }
};

// Edges, with a level for the threshold that suits a photograph if `starts_at_otsu`.
State initial_state(const live::Machine& machine, bool starts_at_otsu = true);

bool can_run(const State& state, const Version& version);
// A user's operation has a chosen rung even where none can run.
bool can_choose(const State& state, const Version& version);

std::vector<const Version*> ladder_of(const State& state);

void say(State& state, const live::Message& message);
// A .cu file becomes the user's kernel, and a .json the chain; anything else is the image or the
// sequence.
void open_paths(State& state, const std::vector<std::string>& paths);
// Switches the step on if it is off.
void choose_operation(State& state, Operation operation);
void switch_step(State& state, Operation operation, bool on);
void choose_version(State& state, const Version& version);
// As the command does, measure then has a row for each region of a black and white mask.
void split_if_black_and_white(State& state);
// Before another file opens, and before the settings are stored.
void undo_unasked_split(State& state);
void read_as_mask(State& state, bool mask);
// All the choices that decide the whole chain's result.
pipeline::Preset preset_of(const State& state);
// The versions and block shapes stay.
void apply_preset(State& state, const pipeline::Preset& preset);
// A user's file and the memory in use belong to no moment, and stay.
History::Moment moment_of(const State& state);
void return_to(State& state, const History::Moment& moment);

void add_recent(State& state, const std::string& path);
void go_to_frame(State& state, std::int64_t frame);

const Box* find_box(const live::Snapshot& snapshot, std::optional<std::uint32_t> id);

// The pinned result, if the wipe shows it beside this one.
const live::Snapshot* pinned_on_show(const State& state, const live::Snapshot& snapshot);

bool photo_fits(const State& state, const live::Image& mask);
// The picture to show under the snapshot's results. Null for a mask with no photo of its size.
live::Layer picture_of(const State& state, const live::Snapshot& snapshot);
std::vector<CanvasView> views_of(const State& state, const live::Snapshot& snapshot);
CanvasView shown_view(const State& state, const live::Snapshot& snapshot);
CanvasView wiped_view(const State& state, const live::Snapshot& snapshot);
// Null for an array.
live::Layer painted_layer_of(const State& state, const live::Snapshot& snapshot, CanvasView view);
live::Layer layer_of(const State& state, const live::Snapshot& snapshot, CanvasView view);
std::optional<std::uint32_t> background_in(const live::Snapshot& snapshot, CanvasView view);
// Filled ids are more see-through than lines, so that the picture shows under them.
float opacity_of(const State& state, const live::Snapshot& snapshot, bool filled);
float mark_opacity(const State& state, const live::Snapshot& snapshot);

}  // namespace kernelscope::viewer

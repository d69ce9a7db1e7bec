// Everything that the user has chosen. Panels edit it; the controller makes it come true.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/box_export.hpp"
#include "app/pipeline/live/results.hpp"
#include "app/pipeline/user_kernel/watcher.hpp"
#include "app/viewer/canvas_views.hpp"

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
  float wipe = 0.5F;  // of the canvas's width
  int opacity = 80;   // percent
  bool over_picture = true;
  bool outline = false;
  bool block_grid = false;
  bool source = false;
  float source_share = 0.52F;                       // of the height that it shares with the canvas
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
enum class Dialog : std::uint8_t { none, open, open_photo, generate, help };

// What a panel asks for that is more than a change of state.
enum class Command : std::uint8_t {
  screenshot,
  save_overlays,
  save_plain,
  export_boxes,
  new_kernel,
  quit
};

struct State {
  live::Machine machine;
  live::Wanted wanted;
  bool loading = false;
  std::shared_ptr<const live::Image> image;
  bool opened_as_mask = false;
  std::string photo_path;
  std::shared_ptr<const live::Image> photo;
  bool playing = false;

  Settings chain;
  Operation chosen = Operation::canny;  // kept while it does not run: see operation()
  int retimings = 0;
  int sweeps = 0;
  std::optional<Baseline> baseline;
  std::string kernel_path;
  user_kernel::Watcher::State kernel;

  Camera camera;
  Display display;
  Selection selection;
  CodeChoice code;
  TraceChoice trace;
  Tab tab = Tab::adjust;
  Dialog dialog = Dialog::none;
  io::BoxFormat export_format = io::BoxFormat::csv;
  std::vector<Command> commands;
  std::vector<Toast> toasts;
  std::vector<std::string> recent;
  std::vector<std::string> opened;  // those that this window added, oldest first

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

std::vector<const Version*> ladder_of(const State& state);

void say(State& state, const live::Message& message);
// A .cu file becomes the user's kernel; anything else is the image or the sequence.
void open_paths(State& state, const std::vector<std::string>& paths);
// Switches the step on if it is off.
void choose_operation(State& state, Operation operation);
void switch_step(State& state, Operation operation, bool on);
void choose_version(State& state, const Version& version);
void read_as_mask(State& state, bool mask);
void add_recent(State& state, const std::string& path);
void go_to_frame(State& state, std::int64_t frame);

const Box* find_box(const live::Snapshot& snapshot, std::optional<std::uint32_t> id);

// The picture to show under the snapshot's results. Null for a mask with no photo of its size.
live::Layer picture_of(const State& state, const live::Snapshot& snapshot);
std::vector<CanvasView> views_of(const State& state, const live::Snapshot& snapshot);
CanvasView shown_view(const State& state, const live::Snapshot& snapshot);
CanvasView wiped_view(const State& state, const live::Snapshot& snapshot);
live::Layer layer_of(const State& state, const live::Snapshot& snapshot, CanvasView view);
// Filled ids are more see-through than lines, so that the picture shows under them.
float opacity_of(const State& state, const live::Snapshot& snapshot, bool filled);
float mark_opacity(const State& state, const live::Snapshot& snapshot);

}  // namespace kernelscope::viewer

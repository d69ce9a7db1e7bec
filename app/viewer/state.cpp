#include "app/viewer/state.hpp"

#include <algorithm>

namespace kernelscope::viewer {

using pipeline::Source;

State initial_state(const live::Machine& machine) {
  State state;
  state.machine = machine;
  state.kernel.compiling = false;
  for (const Operation operation : operations()) {
    Settings settings = pipeline::default_settings(operation);
    settings.version = best_version(state, operation).name;
    settings.label.otsu = true;  // above 0, a photograph is all one object
    state.settings_by_operation.at(static_cast<std::size_t>(operation)) = settings;
  }
  return state;
}

bool can_run(const State& state, const Version& version) {
  return state.machine.gpu || !version.on_gpu();
}

const Version& best_version(const State& state, Operation operation) {
  return pipeline::default_version(operation, state.machine.gpu ? Memory::device : Memory::host);
}

std::vector<const Version*> ladder_of(const State& state) {
  return live::ladder_of(state.operation, state.kernel.last_good.get());
}

BlockShape block_of(const Settings& settings) {
  return settings.block.value_or(version_of(settings).blocks.preferred);
}

void say(State& state, const live::Message& message) {
  constexpr std::size_t most = 3;
  std::erase_if(state.toasts,
                [&](const Toast& toast) { return toast.message.text == message.text; });
  if (state.toasts.size() == most) state.toasts.erase(state.toasts.begin());
  state.toasts.push_back({message});
}

void open_paths(State& state, const std::vector<std::string>& paths) {
  std::vector<std::string> images;
  for (const std::string& path : paths) {
    if (path.ends_with(".cu")) {
      state.kernel_path = path;
      state.display.source = true;
    } else {
      images.push_back(path);
    }
  }
  if (images.empty()) return;
  state.wanted = {.origin = state.wanted.origin};
  state.wanted.origin.paths = images;
  ++state.wanted.origin.opening;
  state.playing = false;
}

void choose_operation(State& state, Operation operation) {
  if (operation == state.operation) return;
  state.operation = operation;
  state.display.stage.reset();
  state.selection = {};
  if (operation == Operation::boxes && !state.wanted.origin.paths.empty()) {
    if (state.opened_as_mask) {
      state.settings().source = Source::ids;
    } else if (reads_ids(state.settings())) {
      state.settings().source = Source::threshold;
    }
  }
}

void choose_source(State& state, Source source) {
  Settings& settings = state.settings();
  // The blur follows the source for as long as the user has left it alone.
  if (settings.blur == pipeline::default_settings(state.operation, settings.source).blur) {
    settings.blur = pipeline::default_settings(state.operation, source).blur;
  }
  settings.source = source;
  state.selection = {};
}

void choose_version(State& state, const Version& version) {
  if (!can_run(state, version)) return;
  Settings& settings = state.settings();
  settings =
      live::with_version({.settings = settings, .kernel = state.kernel.last_good}, version.name);
}

void read_as_mask(State& state, bool mask) {
  if (mask) choose_operation(state, Operation::boxes);
  if (mask != reads_ids(state.settings()))
    choose_source(state, mask ? Source::ids : Source::threshold);
}

void go_to_frame(State& state, std::int64_t frame) {
  if (!state.image || state.image->wanted.origin != state.wanted.origin) return;
  state.wanted.frame =
      std::clamp<std::int64_t>(frame, 0, static_cast<std::int64_t>(state.image->frames) - 1);
}

const Box* find_box(const live::Frame& frame, std::optional<std::uint32_t> id) {
  if (!id) return nullptr;
  const auto found = std::ranges::lower_bound(frame.boxes, *id, {}, &Box::id);
  return found != frame.boxes.end() && found->id == *id ? &*found : nullptr;
}

live::Layer picture_of(const State& state, const live::Frame& frame) {
  const live::Image& image = *frame.request.image;
  if (!image.is_mask()) return frame.plane(live::Plane::picture);
  return state.photo && state.photo->size == image.size() ? state.photo : image.photo;
}

std::vector<Stage> stages_of(const State& state, const live::Frame& frame) {
  return stages_of(frame.request.settings, picture_of(state, frame) != nullptr);
}

Stage shown_stage(const State& state, const live::Frame& frame) {
  const std::vector<Stage> stages = stages_of(state, frame);
  const auto chosen = std::ranges::find(stages, state.display.stage.value_or(stages.back()));
  return chosen != stages.end() ? *chosen : stages.back();
}

Stage wiped_stage(const State& state, const live::Frame& frame) {
  const std::vector<Stage> stages = stages_of(state, frame);
  const auto chosen = std::ranges::find(stages, state.display.wipe_stage);
  return chosen != stages.end() ? *chosen : stages.front();
}

float opacity_of(const State& state, const live::Frame& frame, bool filled) {
  if (!state.display.over_picture || !picture_of(state, frame)) return 1;
  const float opacity = static_cast<float>(state.display.opacity) / 100;
  return filled ? opacity * opacity : opacity;
}

}  // namespace kernelscope::viewer

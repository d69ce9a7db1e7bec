#include "app/viewer/state.hpp"

#include <algorithm>
#include <utility>

#include "app/io/text.hpp"
#include "app/pipeline/live/mailbox.hpp"
#include "app/pipeline/step_options.hpp"

namespace kernelscope::viewer {
namespace {

void open_images(State& state, const std::vector<std::string>& paths) {
  state.wanted = {.origin = state.wanted.origin};
  state.wanted.origin.paths = paths;
  // These were chosen for the last file, and the next may have no such channel or depth.
  state.wanted.origin.reading.channel = io::Channel::all;
  state.wanted.origin.reading.planes = io::Planes::automatic;
  state.wanted.origin.reading.range.reset();
  ++state.wanted.origin.opening;
  state.playing = false;
}

void open_chain(State& state, const std::string& path) {
  const std::string failure =
      live::failure_of([&] { apply_preset(state, pipeline::read_preset(path)); });
  say(state, failure.empty() ? live::Message{"The chain is now that of " + path}
                             : live::Message{failure, true});
}

void take_beside_chain(State& state, const pipeline::Preset& preset) {
  state.wanted.crop = preset.crop;
  state.wanted.origin.reading.range = preset.range;
  state.wanted.content = state.chain.reads_ids() ? io::Content::mask : io::Content::picture;
  state.table = preset.table;
  state.selection = {};
}

void switch_on_with_work(State& state, Operation operation) {
  if (!runs(state.chain, operation)) give_work(state.chain[operation]);
  switch_on(state.chain, operation);
  if (state.machine.gpu || !runs_users_operation(state.chain)) return;
  // It gives nothing without a GPU, so no step can follow it.
  const Operation own = users_step(state.chain)->operation();
  if (describe(operation).order > describe(own).order) return switch_off(state.chain, own);
  while (state.chain.last().operation() != own)
    switch_off(state.chain, state.chain.last().operation());
}

bool is_plotted(const live::Snapshot& snapshot, CanvasView view) {
  return view.part == CanvasView::Part::output && snapshot.steps.at(view.step).is_array();
}

}  // namespace

Operation State::operation() const {
  return runs(chain, chosen) ? chosen : chain.last().operation();
}

State initial_state(const live::Machine& machine, bool starts_at_otsu) {
  State state;
  state.machine = machine;
  state.kernel.compiling = false;
  state.chain = pipeline::command_settings(state.chosen);
  state.chain.memory = machine.gpu ? Memory::device : Memory::host;
  // Above 0, a photograph is all one object.
  if (starts_at_otsu) state.chain[Operation::threshold].values.set("level", "otsu");
  return state;
}

bool can_run(const State& state, const Version& version) {
  return state.machine.gpu || !version.on_gpu();
}

bool can_choose(const State& state, const Version& version) {
  return can_run(state, version) || pipeline::is_users(version.operation);
}

std::vector<const Version*> ladder_of(const State& state) {
  return pipeline::ladder_versions(state.operation(), state.kernel.last_good);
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
  std::string chain;
  for (const std::string& path : paths) {
    if (path.ends_with(".cu")) {
      state.kernel_path = path;
      state.code = {};
      state.display.source = true;
    } else if (io::lower_case(path).ends_with(".json")) {
      chain = path;
    } else {
      images.push_back(path);
    }
  }
  if (!images.empty()) open_images(state, images);
  if (!chain.empty()) open_chain(state, chain);
}

void choose_operation(State& state, Operation operation) {
  if (operation == state.operation()) return;
  state.display.view.reset();
  state.selection = {};
  if (!pipeline::takes_ids(operation)) {
    state.chain.input = Kind::picture;
  } else if (state.opened_as_mask && !state.chain[operation].on) {
    state.chain.input = Kind::ids;
  }
  const bool is_new = !runs(state.chain, operation);
  switch_on_with_work(state, operation);
  state.chosen = operation;
  if (operation == Operation::label) state.splits_unasked = false;
  if (is_new) split_if_black_and_white(state);
}

void split_if_black_and_white(State& state) {
  if (!state.image || state.image->mask.variety != io::IdVariety::black_and_white ||
      state.image->frames > 1 || !state.chain.reads_ids() || splits(state.chain) ||
      !describe(state.chain.last().operation()).has_sums) {
    return;
  }
  switch_on(state.chain, Operation::label);
  state.splits_unasked = true;
}

void undo_unasked_split(State& state) {
  if (std::exchange(state.splits_unasked, false)) state.chain[Operation::label].on_for_ids = false;
}

void switch_step(State& state, Operation operation, bool on) {
  if (state.chain.reads_ids() && !pipeline::takes_ids(operation))
    return choose_operation(state, operation);
  const bool showed_the_end = state.operation() == state.chain.last().operation();
  on ? switch_on_with_work(state, operation) : switch_off(state.chain, operation);
  if (operation == Operation::label) {
    state.splits_unasked = false;
  } else if (on) {
    split_if_black_and_white(state);
  }
  if (showed_the_end || !runs(state.chain, state.chosen))
    state.chosen = state.chain.last().operation();
  state.selection = {};
}

void choose_version(State& state, const Version& version) {
  if (!can_choose(state, version)) return;
  state.code = {};
  state.trace.request = 0;
  pipeline::Step& step = state.step();
  step.forget_choice();
  if (&version == &state.version()) return;  // the default needs no name
  step.version = version.name;
  step.user_kernel = find_rung(state.kernel.last_good, version);
}

void read_as_mask(State& state, bool mask) {
  if (mask == state.chain.reads_ids()) return;
  state.chain.input = mask ? Kind::ids : Kind::picture;
  state.opened_as_mask = mask;
  state.selection = {};
}

pipeline::Preset preset_of(const State& state) {
  return {state.chain, state.wanted.crop, state.wanted.origin.reading.range, state.table};
}

void apply_preset(State& state, const pipeline::Preset& preset) {
  undo_unasked_split(state);
  pipeline::adopt(state.chain, preset.chain);
  state.chosen = state.chain.last().operation();
  take_beside_chain(state, preset);
}

History::Moment moment_of(const State& state) {
  History::Moment moment{preset_of(state), state.chosen};
  moment.preset.chain.memory = {};
  if (runs_users_operation(state.chain)) moment.users_values = users_step(state.chain)->values;
  drop_users_step(moment.preset.chain);
  for (pipeline::Step& step : moment.preset.chain.steps) {
    if (step.user_kernel) step.forget_choice();
  }
  return moment;
}

void return_to(State& state, const History::Moment& moment) {
  const Settings now = std::exchange(state.chain, moment.preset.chain);
  state.chain.memory = now.memory;
  for (const pipeline::Step& step : now.steps) {
    if (!step.user_kernel) continue;
    const Operation operation = step.operation();
    choose(state.chain, step.user_kernel);
    state.chain[operation].block = step.block;
    if (!pipeline::is_users(operation) || !moment.users_values) continue;
    if (moment.users_values->operation() == operation)
      state.chain[operation].values = *moment.users_values;
    if (!state.chain.reads_ids() || pipeline::takes_ids(operation))
      switch_on(state.chain, operation);
  }
  state.chosen = moment.chosen;
  take_beside_chain(state, moment.preset);
}

void add_recent(State& state, const std::string& path) {
  constexpr std::size_t most = 10;
  std::erase(state.recent, path);
  state.recent.insert(state.recent.begin(), path);
  if (state.recent.size() > most) state.recent.resize(most);
  state.opened.push_back(path);
}

void go_to_frame(State& state, std::int64_t frame) {
  if (!state.image || state.image->wanted.origin != state.wanted.origin) return;
  state.wanted.frame =
      std::clamp<std::int64_t>(frame, 0, static_cast<std::int64_t>(state.image->frames) - 1);
}

const Box* find_box(const live::Snapshot& snapshot, std::optional<std::uint32_t> id) {
  if (!id) return nullptr;
  const auto found = std::ranges::lower_bound(snapshot.table.boxes, *id, {}, &Box::id);
  return found != snapshot.table.boxes.end() && found->id == *id ? &*found : nullptr;
}

const live::Snapshot* pinned_on_show(const State& state, const live::Snapshot& snapshot) {
  if (!state.display.wiping || !state.display.wipes_pinned || !state.pinned) return nullptr;
  const live::Image& pinned = *state.pinned->request.image;
  const live::Image& image = *snapshot.request.image;
  const auto& last = state.pinned->steps.at(state.pinned->request.chosen());
  return last.painted() && pinned.size() == image.size() && pinned.wanted.crop == image.wanted.crop
             ? state.pinned.get()
             : nullptr;
}

bool photo_fits(const State& state, const live::Image& mask) {
  const auto& photo = state.photo;
  return photo && photo->whole_size == mask.whole_size && photo->wanted.crop == mask.wanted.crop &&
         photo->size() == mask.size();
}

live::Layer picture_of(const State& state, const live::Snapshot& snapshot) {
  const live::Image& image = *snapshot.request.image;
  if (!image.is_mask()) return snapshot.input;
  return photo_fits(state, image) ? state.photo->pixels : image.photo;
}

std::vector<CanvasView> views_of(const State& state, const live::Snapshot& snapshot) {
  return views_of(snapshot, picture_of(state, snapshot) != nullptr);
}

CanvasView shown_view(const State& state, const live::Snapshot& snapshot) {
  const std::vector<CanvasView> views = views_of(state, snapshot);
  // A trace, the block grid and a crop lie on the input, so an output of another shape gives way to
  // them.
  const bool gives_way =
      (state.trace.is_open || state.display.block_grid || state.draws_crop) &&
      (is_plotted(snapshot, views.back()) || snapshot.output()->size != snapshot.input->size);
  const CanvasView usual = views[views.size() - (gives_way ? 2 : 1)];
  const auto chosen = std::ranges::find(views, state.display.view.value_or(usual));
  return chosen != views.end() ? *chosen : views.back();
}

CanvasView wiped_view(const State& state, const live::Snapshot& snapshot) {
  const std::vector<CanvasView> views = views_of(state, snapshot);
  const auto chosen = std::ranges::find(views, state.display.wipe_view);
  return chosen != views.end() && !is_plotted(snapshot, *chosen) ? *chosen : views.front();
}

live::Layer layer_of(const State& state, const live::Snapshot& snapshot, CanvasView view) {
  using Part = CanvasView::Part;
  if (view.part == Part::picture) return picture_of(state, snapshot);
  if (view.part == Part::ids) return snapshot.input;
  const live::StepResult& step = snapshot.steps.at(view.step);
  return view.part == Part::own ? step.cells : step.output;
}

live::Layer painted_layer_of(const State& state, const live::Snapshot& snapshot, CanvasView view) {
  return view.part == CanvasView::Part::output ? snapshot.steps.at(view.step).painted()
                                               : layer_of(state, snapshot, view);
}

std::optional<std::uint32_t> background_in(const live::Snapshot& snapshot, CanvasView view) {
  return view.part == CanvasView::Part::ids ? background_of(snapshot.request.settings)
                                            : snapshot.background_after(view.step);
}

float mark_opacity(const State& state, const live::Snapshot& snapshot) {
  return opacity_of(state, snapshot, !edges_step(snapshot.request.settings));
}

float opacity_of(const State& state, const live::Snapshot& snapshot, bool filled) {
  if (!state.display.over_picture || !picture_of(state, snapshot)) return 1;
  const float opacity = static_cast<float>(state.display.opacity) / 100;
  return filled ? opacity * opacity : opacity;
}

}  // namespace kernelscope::viewer

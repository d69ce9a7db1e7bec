#include "app/viewer/state/state.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "app/base/fail.hpp"
#include "app/base/failure.hpp"
#include "app/base/text.hpp"
#include "app/io/input_file.hpp"
#include "app/viewer/state/users_file.hpp"

namespace kernelscope::viewer {
namespace {

void open_images(State& state, const std::vector<std::string>& paths) {
  state.wanted = {.origin = state.wanted.origin};
  state.wanted.origin.paths = paths;
  // These were chosen for the last file, and the next may have no such channel, depth or scale.
  state.wanted.origin.reading.channel = io::Channel::all;
  state.wanted.origin.reading.planes = io::Planes::automatic;
  // Levels that were chosen for the full range stay, and so does that.
  state.contrast = {.maps_full_range = state.contrast.maps_full_range};
  state.table.pixel_size.reset();
  if (!state.image || paths != std::vector{state.image->path}) state.wanted.origin.photo.clear();
  ++state.wanted.origin.opening;
  state.playing = false;
}

// The JSON of a bench is a list, and that of a chain is not.
void open_json(State& state, const std::string& path) {
  const std::string failure = failure_of([&] {
    const std::string start =
        naming_errors(path, [&] { return std::string(io::InputFile(path).peek(0, 64)); });
    if (start.find('[') < start.find('{')) {
      state.saved_bench = std::make_shared<const SavedBench>(path);
      return say(state, {"The ladder's baseline is now " + path});
    }
    apply_preset(state, read_preset(path, state.machine.gpu ? state.machine.gpu->index : 0));
    say(state, {"The chain is now that of " + path});
  });
  if (!failure.empty()) say(state, {failure, true});
}

// After any edit. A chain whose end was on show goes on showing its end.
void edit_chain(State& state, StepId edited, const std::function<void()>& edit) {
  const bool showed_the_end = state.chosen != edited && state.shown() == state.running().back();
  edit();
  if (edited.operation == Operation::label) state.splits_unasked = false;
  if (showed_the_end) state.chosen = state.running().back();
  state.selection = {};
}

}  // namespace

std::vector<StepId> State::running() const {
  std::vector<StepId> ids = chains.running();
  const auto own = std::ranges::find_if(ids, is_users, &StepId::operation);
  if (!machine.gpu && own != ids.end()) ids.erase(own + 1, ids.end());
  return ids;
}

Settings State::chain() const {
  Settings settings{chains.input, memory, {}};
  for (const StepId id : running()) settings.steps.push_back(chains[id]);
  return settings;
}

StepId State::shown() const {
  const std::vector<StepId> ids = running();
  const Strip& strip = chains.strip();
  StepId last = ids.front();
  for (const StepId id : ids) {
    if (strip.place_of(id) <= strip.place_of(chosen)) last = id;
  }
  return last;
}

State initial_state(const live::Machine& machine, bool starts_at_otsu) {
  State state;
  state.machine = machine;
  state.kernel.compiling = false;
  state.memory = machine.gpu ? Memory::device : Memory::host;
  if (!starts_at_otsu) state.chains[Operation::threshold].values.set("level", 0);
  return state;
}

bool is_too_shallow(const State& state, const Version& version) {
  return state.image && state.image->is_deep() && version.operation == state.operation() &&
         !needs_8_bits(state.chain(), state.kernel.last_good) &&
         is_too_shallow(version, state.chain(), state.shown(), *state.image->pixels);
}

bool can_run(const State& state, const Version& version) {
  return (state.machine.gpu || !version.on_gpu()) && !is_too_shallow(state, version);
}

bool can_choose(const State& state, const Version& version) {
  return is_users(version.operation) ||
         (!is_too_shallow(state, version) &&
          (can_run(state, version) ||
           std::ranges::count(versions(version.operation), &version) > 0));
}

std::vector<const Version*> ladder_of(const State& state) {
  return ladder_versions(state.operation(), state.kernel.last_good);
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
  std::vector<std::string> chains_and_baselines;
  for (const std::string& path : paths) {
    if (path.ends_with(".cu")) {
      state.kernel_path = path;
      state.code = {};
      state.display.source = true;
    } else if (lower_case(path).ends_with(".json")) {
      chains_and_baselines.push_back(path);
    } else {
      images.push_back(path);
    }
  }
  if (!images.empty()) open_images(state, images);
  for (const std::string& path : chains_and_baselines) open_json(state, path);
}

void choose_step(State& state, StepId id) {
  const StepId before = state.shown();
  state.chosen = id;
  if (state.shown() == before) return;
  state.display.view.reset();
  state.selection = {};
}

void add_step(State& state, std::size_t place, Operation operation) {
  if (std::ranges::count(state.chains.offers_at(place), operation) == 0) return;
  choose_step(state, state.chains.insert(place, operation));
  state.display.view.reset();
  if (operation == Operation::label) state.splits_unasked = false;
  if (describe(operation).has_sums) split_if_black_and_white(state);
}

void move_step(State& state, StepId id, std::size_t place) {
  if (state.chains.can_move(id, place))
    edit_chain(state, id, [&] { state.chains.move(id, place); });
}

void switch_step(State& state, StepId id) {
  std::set<StepId>& off = state.chains.strip().off;
  if (!off.contains(id) && !state.chains.can_do_without(id)) return;
  edit_chain(state, id, [&] {
    if (off.erase(id) == 0) off.insert(id);
  });
}

void remove_step(State& state, StepId id) {
  if (!state.chains.can_do_without(id)) return;
  edit_chain(state, id, [&] {
    const std::vector<StepId>& order = state.chains.strip().order;
    const std::size_t place = state.chains.strip().place_of(id);
    state.chains.remove(id);
    if (state.chosen == id) state.chosen = order.at(place > 0 ? place - 1 : 0);
  });
}

void take_ready_chain(State& state, Ready which) {
  const Settings ready = ready_chain(which, state.opened_as_mask ? Kind::ids : state.chains.input);
  state.chains.input = ready.input;
  state.chains.strip() = {step_ids(ready)};
  // A mask's chains have no values of their own but its background, which stays.
  if (!ready.reads_ids()) state.chains.adopt(ready);
  if (!ready.reads_ids()) state.contrast = {state.contrast.range};
  if (ready.reads_ids()) state.splits_unasked = false;
  state.chosen = (which == Ready::color ? ready.steps.front() : ready.last()).id();
  state.display.view.reset();
  state.selection = {};
  split_if_black_and_white(state);
}

void split_if_black_and_white(State& state) {
  const Settings chain = state.chain();
  if (!state.image || state.image->mask.variety != io::IdVariety::black_and_white ||
      state.image->frames > 1 || !chain.reads_ids() || splits(chain) ||
      !describe(chain.last().operation()).has_sums) {
    return;
  }
  state.chains.remove(Operation::label);
  state.chains.insert(state.chains.strip().place_of(chain.last().id()), Operation::label);
  state.splits_unasked = true;
}

void undo_unasked_split(State& state) {
  if (!std::exchange(state.splits_unasked, false)) return;
  const Kind input = std::exchange(state.chains.input, Kind::ids);
  if (state.chains.can_do_without(Operation::label)) state.chains.remove(Operation::label);
  state.chains.input = input;
}

void choose_version(State& state, const Version& version) {
  if (!can_choose(state, version)) return;
  state.code = {};
  state.trace.request = 0;
  Step& step = state.step();
  step.forget_choice();
  if (&version == &state.version()) return;  // the default needs no name
  step.version = version.name;
  step.user_kernel = find_rung(state.kernel.last_good, version);
}

void read_as_mask(State& state, bool mask) {
  if (mask == state.chains.reads_ids()) return;
  state.chains.input = mask ? Kind::ids : Kind::picture;
  state.opened_as_mask = mask;
  state.selection = {};
}

io::ReadOptions reading_of(const State& state) {
  const Contrast& contrast = state.contrast;
  io::ReadOptions reading = state.wanted.origin.reading;
  reading.to_bytes = contrast.maps_full_range && !state.chains.reads_ids()
                         ? io::ToBytes::by_full_range
                         : io::ToBytes::never;
  reading = reading_for(reading, state.chain(), state.kernel.last_good);
  const bool maps = reading.to_bytes != io::ToBytes::never ||
                    (contrast.maps_by_range && !state.chains.reads_ids());
  reading.range = maps ? contrast.range : std::nullopt;
  return reading;
}

Contrast contrast_for(const State& state, const io::ReadOptions& reading) {
  return {reading.range, reading.range && !needs_8_bits(state.chain()),
          reading.to_bytes == io::ToBytes::by_full_range};
}

Preset preset_of(const State& state) {
  return {state.chain(), state.wanted.crop, stored_part(reading_of(state)), state.table};
}

void apply_preset(State& state, const Preset& preset) {
  take_file_of(state, preset.chain);
  undo_unasked_split(state);
  Chains chains = state.chains;
  chains.adopt(preset.chain);
  const io::ReadOptions reading{.max_pixels = state.wanted.origin.reading.max_pixels};
  return_to(state, {chains,
                    preset.crop,
                    stored_part(preset.reading, reading),
                    {},
                    preset.table,
                    chains.running().back()});
  state.contrast = contrast_for(state, preset.reading);
}

History::Moment moment_of(const State& state) {
  io::ReadOptions reading = state.wanted.origin.reading;
  reading.range.reset();
  reading.to_bytes = {};
  return {state.chains, state.wanted.crop, reading, state.contrast, state.table, state.chosen};
}

void return_to(State& state, const History::Moment& moment) {
  state.chains = moment.chains;
  state.chosen = moment.chosen;
  state.wanted.crop = moment.crop;
  state.wanted.origin.reading = moment.reading;
  state.wanted.content = state.chains.reads_ids() ? io::Content::mask : io::Content::picture;
  state.contrast = moment.contrast;
  state.table = moment.table;
  state.selection = {};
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

}  // namespace kernelscope::viewer

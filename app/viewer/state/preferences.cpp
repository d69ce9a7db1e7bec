#include "app/viewer/state/preferences.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "app/base/descriptor.hpp"
#include "app/base/json.hpp"
#include "app/base/text.hpp"
#include "app/io/input_file.hpp"
#include "app/io/output/output_file.hpp"
#include "app/io/pipe.hpp"
#include "app/viewer/state/old_preferences.hpp"
#include "app/viewer/state/users_file.hpp"

namespace kernelscope::viewer {
namespace {

using nlohmann::json;

constexpr int format = 3;

template <class SomeDisplay>
void each_display_field(SomeDisplay& display, const auto& field) {
  field("opacity", display.opacity);
  field("over_picture", display.over_picture);
  field("outline", display.marks.outline);
  field("boxes", display.marks.boxes);
  field("tags", display.marks.tags);
  field("measured_outline", display.measured_marks.outline);
  field("measured_boxes", display.measured_marks.boxes);
  field("measured_tags", display.measured_marks.tags);
  field("removed", display.removed);
}

json stored_step(const Step& step) {
  json object{{"values", json::object()}};
  for (const Control& control : controls_of(step.operation()))
    object["values"][control.name] = stored_value(control, step.values[control.name]);
  if (step.user_kernel) return object;
  object["version"] = step.version;
  object["block"] = step.block ? json{step.block->width, step.block->height} : json();
  return object;
}

json names_of(const auto& ids) {
  json names = json::array();
  for (const StepId id : ids) names.push_back(step_name(id));
  return names;
}

json stored_state(const State& state) {
  // A user's file is not opened again, so its steps are left out.
  Chains chains = state.chains;
  drop_users_file(chains);
  json root{{"chosen",
             step_name(is_users(state.chosen.operation) ? chains.running().back() : state.chosen)},
            {"mask", chains.reads_ids()},
            {"full_range", state.contrast.maps_full_range},
            {"chain", names_of(chains.for_pictures.order)},
            {"off", names_of(chains.for_pictures.off)},
            {"mask_chain", names_of(chains.for_masks.order)},
            {"mask_off", names_of(chains.for_masks.off)}};
  for (const auto& [id, step] : chains.steps)
    root["steps"][step_name(id)] = stored_step(state.chains[id]);
  each_display_field(state.display,
                     [&](const char* name, const auto& value) { root[name] = value; });
  return root;
}

std::optional<StepId> step_named(std::string_view name) {
  for (const Operation operation : operations()) {
    for (StepId id(operation); std::cmp_less(id.serial, most_steps); ++id.serial) {
      if (step_name(id) == name) return id;
    }
  }
  return std::nullopt;
}

void read_step(const json& object, Step& step, const State& state) {
  const json values = object.value("values", json::object());
  for (const Control& control : controls_of(step.operation())) {
    const json value = values.value(control.name, json());
    if (!value.is_null())
      step.values.set(control.name, read_value(value, step.operation(), control));
  }
  // Versions and their block shapes change between releases, which is no damage.
  for (const Version* version : versions(step.operation())) {
    if (object.value("version", "") == version->name && can_run(state, *version))
      step.version = version->name;
  }
  const json block = object.value("block", json());
  const auto [width, height] = block.is_null() ? std::pair(0, 0) : block.get<std::pair<int, int>>();
  if (version_of(step, state.memory).blocks.accepts({width, height})) step.block = {width, height};
}

// For the chains' present input. A strip in which nothing would run stays as it was.
void read_strip(const json& order, const json& off, Chains& chains) {
  const Strip before = std::exchange(chains.strip(), {});
  Strip& strip = chains.strip();
  for (const std::string& name : order.get<std::vector<std::string>>()) {
    const auto id = step_named(name);
    if (!id || strip.has(*id) || strip.order.size() == most_steps) continue;
    strip.order.push_back(chains.step_for(*id).id());
    if (std::find(off.begin(), off.end(), name) != off.end()) strip.off.insert(*id);
  }
  if (chains.running().empty()) strip = before;
}

void read_presets(const json& stored, State& state) {
  for (const auto& [path, preset] : stored.items()) {
    try {
      state.presets[path] = preset_from(preset);
    } catch (const Error&) {
      // A later release may have saved it. The file then opens as a new one would.
    }
  }
}

// Steps and values that this release does not know are passed over, and stay in the file.
void read_state(const json& root, State& state) {
  const json steps = root.value("steps", json::object());
  for (const auto& [name, stored] : steps.items()) {
    if (const auto id = step_named(name)) read_step(stored, state.chains.step_for(*id), state);
  }
  const json none = json::array();
  state.chains.input = Kind::ids;
  read_strip(root.value("mask_chain", none), root.value("mask_off", none), state.chains);
  state.chains.input = Kind::picture;
  read_strip(root.value("chain", none), root.value("off", none), state.chains);
  state.contrast.maps_full_range = root.value("full_range", false);
  state.chosen = step_named(root.value("chosen", "")).value_or(state.chosen);
  if (root.value("mask", false)) state.chains.input = Kind::ids;
  each_display_field(state.display,
                     [&](const char* name, auto& value) { value = root.value(name, value); });
  state.display.opacity = std::clamp(state.display.opacity, 0, 100);
  state.recent = root.value("recent", state.recent);
  read_presets(root.value("presets", json::object()), state);
}

// The file in today's format, read into the state too. Null if it must not be written.
json read_file(const std::string& path, State& state) {
  if (io::is_pipe(path)) return nullptr;  // such as a link to /dev/null, to keep nothing
  if (!std::ifstream(path)) return json::object();
  try {
    json root = parse_json(io::InputFile(path).all());
    const int found = root.at("format").get<int>();
    if (found > format) {
      say(state, {path + " is from a later release, so this run's settings are not kept"});
      return nullptr;
    }
    if (found == 1) root = migrate_from_format_1(root);
    if (found <= 2) root = migrate_from_format_2(root);
    State loaded = state;
    read_state(root, loaded);
    if (found <= 2) {
      State for_pictures = loaded;
      for_pictures.chains.input = Kind::picture;
      root["full_range"] = loaded.contrast.maps_full_range = has_levels(for_pictures.chain());
    }
    state = loaded;
    return root;
  } catch (const std::exception&) {
    std::string aside = path + ".damaged";
    for (int copy = 2; std::ifstream(aside); ++copy)
      aside = fmt::format("{}.damaged-{}", path, copy);
    const bool moved = std::rename(path.c_str(), aside.c_str()) == 0;
    say(state, {fmt::format(
                    "The saved settings were damaged, so these are the defaults. The file is at {}",
                    moved ? aside : path),
                true});
    return moved ? json::object() : json();
  }
}

void apply_changes(json& file, const json& before, const json& after) {
  for (const auto& [key, value] : after.items()) {
    const json was = before.value(key, json());
    if (value == was) continue;
    if (value.is_object()) {
      apply_changes(file[key], was.is_object() ? was : json::object(), value);
    } else {
      file[key] = value;
    }
  }
}

}  // namespace

std::string preferences_path() {
  const char* folder = std::getenv("XDG_CONFIG_HOME");
  if (folder != nullptr && *folder != '\0')
    return fmt::format("{}/kernelscope/settings.json", folder);
  const char* home = std::getenv("HOME");
  return home != nullptr ? fmt::format("{}/.config/kernelscope/settings.json", home) : "";
}

bool load_preferences(const std::string& path, State& state) {
  return !read_file(path, state).is_null();
}

void save_preferences(const std::string& path, const State& at_start, const State& state) {
  // Against another window that closes at the same moment.
  const Descriptor folder(open(path.substr(0, path.rfind('/')).c_str(), O_RDONLY | O_CLOEXEC));
  flock(folder.get(), LOCK_EX);

  State stored = initial_state(state.machine);
  json root = read_file(path, stored);
  if (root.is_null()) return;
  root["format"] = format;
  apply_changes(root, stored_state(at_start), stored_state(state));
  for (const std::string& opened : state.opened) {
    // JSON cannot hold a name that is not UTF-8, and a mended one would name no file.
    if (is_utf8(opened)) add_recent(stored, opened);
  }
  root["recent"] = stored.recent;
  const json kept = root.value("presets", json::object());
  json& presets = root["presets"] = json::object();
  for (const std::string& file : stored.recent) {
    const auto now = state.presets.find(file);
    const auto before = at_start.presets.find(file);
    if (now != state.presets.end() &&
        (before == at_start.presets.end() || before->second != now->second)) {
      presets[file] = stored_preset(now->second);
    } else if (kept.contains(file)) {
      presets[file] = kept[file];
    }
  }
  io::write_file(path, root.dump(2) + '\n');
}

}  // namespace kernelscope::viewer

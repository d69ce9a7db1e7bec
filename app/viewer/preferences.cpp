#include "app/viewer/preferences.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "app/io/descriptor.hpp"
#include "app/io/input_file.hpp"
#include "app/io/json.hpp"
#include "app/io/output_file.hpp"
#include "app/io/pipe.hpp"
#include "app/io/text.hpp"
#include "app/viewer/preferences_1.hpp"

namespace kernelscope::viewer {
namespace {

using nlohmann::json;
using pipeline::Step;

constexpr int format = 2;

template <class SomeDisplay>
void each_display_field(SomeDisplay& display, const auto& field) {
  field("opacity", display.opacity);
  field("over_picture", display.over_picture);
  field("outline", display.outline);
  field("removed", display.removed);
}

json stored_step(const Step& step) {
  json object{{"values", json::object()}};
  for (const Parameter& parameter : describe(step.operation()).parameters) {
    object["values"][parameter.name] =
        pipeline::stored_value(parameter, step.values[parameter.name]);
  }
  if (step.user_kernel) return object;
  object["version"] = step.version;
  object["block"] = step.block ? json{step.block->width, step.block->height} : json();
  return object;
}

json stored_state(const State& state) {
  // A user's file is not opened again, so its step is left out.
  Settings chain = state.chain;
  drop_users_step(chain);
  const Operation chosen =
      pipeline::is_users(state.chosen) ? chain.last().operation() : state.chosen;
  json root{{"chosen", name_of(chosen)}, {"mask", chain.reads_ids()}};
  for (const Step& step : chain.steps) {
    if (step.on) root["chain"].push_back(name_of(step.operation()));
    if (step.on_for_ids) root["mask_chain"].push_back(name_of(step.operation()));
    root["steps"][name_of(step.operation())] = stored_step(step);
  }
  each_display_field(state.display,
                     [&](const char* name, const auto& value) { root[name] = value; });
  return root;
}

void read_step(const json& object, Step& step, State& state) {
  const json values = object.value("values", json::object());
  for (const Parameter& parameter : describe(step.operation()).parameters) {
    const json value = values.value(parameter.name, json());
    if (!value.is_null()) read_value(value, state.chain, step.operation(), parameter);
  }
  // Versions and their block shapes change between releases, which is no damage.
  for (const Version* version : versions(step.operation())) {
    if (object.value("version", "") == version->name && can_run(state, *version)) {
      step.version = version->name;
    }
  }
  const json block = object.value("block", json());
  const auto [width, height] = block.is_null() ? std::pair(0, 0) : block.get<std::pair<int, int>>();
  if (version_of(state.chain, step.operation()).blocks.accepts({width, height})) {
    step.block = {width, height};
  }
}

void read_chain(const json& stored, Settings& chain) {
  if (stored.is_null()) return;
  const auto names = stored.get<std::vector<std::string>>();
  for (const Operation operation : pipeline::chain_order()) {
    if (chain.reads_ids() && !pipeline::takes_ids(operation)) continue;
    std::ranges::count(names, name_of(operation)) > 0 ? switch_on(chain, operation)
                                                      : switch_off(chain, operation);
  }
}

void read_presets(const json& stored, State& state) {
  for (const auto& [path, preset] : stored.items()) {
    try {
      state.presets[path] = pipeline::preset_from(preset);
    } catch (const Error&) {
      // A later release may have saved it. The file then opens as a new one would.
    }
  }
}

// Steps and values that this release does not know are passed over, and stay in the file.
void read_state(const json& root, State& state) {
  const json steps = root.value("steps", json::object());
  for (Step& step : state.chain.steps) {
    read_step(steps.value(name_of(step.operation()), json::object()), step, state);
  }
  state.chain.input = Kind::ids;
  read_chain(root.value("mask_chain", json()), state.chain);
  state.chain.input = Kind::picture;
  read_chain(root.value("chain", json()), state.chain);
  for (const Operation operation : operations()) {
    if (root.value("chosen", "") == name_of(operation)) state.chosen = operation;
  }
  if (root.value("mask", false)) state.chain.input = Kind::ids;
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
    json root = io::parse_json(io::InputFile(path).all());
    const int found = root.at("format").get<int>();
    if (found > format) {
      say(state, {path + " is from a later release, so this run's settings are not kept"});
      return nullptr;
    }
    if (found == 1) root = migrate_from_format_1(root);
    State loaded = state;
    read_state(root, loaded);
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
      apply_changes(file[key], was, value);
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
  const io::Descriptor folder(open(path.substr(0, path.rfind('/')).c_str(), O_RDONLY | O_CLOEXEC));
  flock(folder.get(), LOCK_EX);

  State stored = initial_state(state.machine);
  json root = read_file(path, stored);
  if (root.is_null()) return;
  root["format"] = format;
  apply_changes(root, stored_state(at_start), stored_state(state));
  for (const std::string& opened : state.opened) {
    // JSON cannot hold a name that is not UTF-8, and a mended one would name no file.
    if (io::is_utf8(opened)) add_recent(stored, opened);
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

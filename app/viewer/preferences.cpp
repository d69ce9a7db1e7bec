#include "app/viewer/preferences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "app/io/output_file.hpp"

namespace kernelscope::viewer {
namespace {

using nlohmann::json;
using pipeline::Source;

constexpr int format = 1;

// Calls `field` with the stored name of each plain value. A missing one keeps its default.
template <class SomeSettings>
void each_field(SomeSettings& settings, const auto& field) {
  field("blur", settings.blur.size);
  field("sigma", settings.blur.sigma);
  field("low", settings.canny.low);
  field("high", settings.canny.high);
  field("l2", settings.canny.l2);
  field("threshold", settings.label.threshold);
  field("otsu", settings.label.otsu);
  field("invert", settings.label.invert);
  field("connectivity", settings.label.connectivity);
}

template <class SomeDisplay>
void each_display_field(SomeDisplay& display, const auto& field) {
  field("opacity", display.opacity);
  field("over_picture", display.over_picture);
  field("outline", display.outline);
}

auto writer(json& object) {
  return [&object](const char* name, const auto& value) { object[name] = value; };
}

auto reader(const json& object) {
  return [&object](const char* name, auto& value) { value = object.value(name, value); };
}

json to_json(const Settings& settings, const State& state) {
  json object{
      {"from", name_of(settings.source)},
      {"weights", settings.gray.weights == GrayWeights::fast ? "fast" : "opencv"},
      {"background", settings.boxes.background ? json(*settings.boxes.background) : json()}};
  each_field(settings, writer(object));
  if (settings.user_kernel) return object;
  // A run without a GPU must not leave `cpu` chosen for the next one with.
  if (settings.version != best_version(state, settings.operation).name) {
    object["version"] = settings.version;
  }
  if (settings.block) object["block"] = {settings.block->width, settings.block->height};
  return object;
}

void from_json(const json& object, Settings& settings, const State& state) {
  each_field(settings, reader(object));
  for (const Source source : {Source::ids, Source::threshold, Source::edges}) {
    if (object.value("from", "") == name_of(source)) settings.source = source;
  }
  if (object.value("weights", "") == "fast") settings.gray.weights = GrayWeights::fast;
  const json background = object.value("background", json(0));
  settings.boxes.background.reset();
  if (!background.is_null()) settings.boxes.background = background.get<std::uint32_t>();
  // Versions and their block shapes change between releases, which is no damage.
  for (const Version* version : versions(settings.operation)) {
    if (object.value("version", "") == version->name && can_run(state, *version)) {
      settings.version = version->name;
    }
  }
  const auto [width, height] = object.value("block", std::pair(0, 0));
  if (version_of(settings).blocks.accepts({width, height})) settings.block = {width, height};
  validate(settings);
}

void read_state(const json& root, State& state) {
  state.operation = find_operation(root.value("operation", "canny"));
  for (Settings& settings : state.settings_by_operation) {
    from_json(root.value(std::string(name_of(settings.operation)), json::object()), settings,
              state);
  }
  each_display_field(state.display, reader(root));
  state.display.opacity = std::clamp(state.display.opacity, 0, 100);
  state.recent = root.value("recent", state.recent);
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
  std::ifstream file(path, std::ios::binary);
  if (!file) return true;
  try {
    const json root = json::parse(file);
    if (root.at("format").get<int>() > format) {
      say(state, {path + " is from a later release, so this run's settings are not kept"});
      return false;
    }
    State loaded = state;
    read_state(root, loaded);
    state = loaded;
    return true;
  } catch (const std::exception&) {
    std::string aside = path + ".damaged";
    for (int copy = 2; std::ifstream(aside); ++copy)
      aside = fmt::format("{}.damaged-{}", path, copy);
    const bool moved = std::rename(path.c_str(), aside.c_str()) == 0;
    say(state, {fmt::format(
                    "The saved settings were damaged, so these are the defaults. The file is at {}",
                    moved ? aside : path),
                true});
    return moved;
  }
}

void save_preferences(const std::string& path, const State& state) {
  json root{{"format", format}, {"operation", name_of(state.operation)}, {"recent", json::array()}};
  for (const Settings& settings : state.settings_by_operation) {
    root[std::string(name_of(settings.operation))] = to_json(settings, state);
  }
  each_display_field(state.display, writer(root));
  for (const std::string& recent : state.recent) {
    // JSON cannot hold a name that is not UTF-8, and a mended one would name no file.
    if (json::parse(json(recent).dump(-1, ' ', false, json::error_handler_t::ignore)) == recent) {
      root["recent"].push_back(recent);
    }
  }
  io::write_file(path, root.dump(2) + '\n');
}

}  // namespace kernelscope::viewer

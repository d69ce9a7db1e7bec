#include "app/recipes/preset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include "app/base/fail.hpp"
#include "app/base/json.hpp"
#include "app/base/text.hpp"
#include "app/io/input_file.hpp"
#include "app/io/pipe.hpp"
#include "app/recipes/users_choices.hpp"
#include "app/user_kernel/compiler.hpp"

namespace kernelscope {
namespace {

using nlohmann::json;

constexpr int preset_format = 2;
constexpr std::size_t most_preset_mebibytes = 1;

// What one step of a preset states.
struct StatedStep {
  Operation operation;
  std::map<std::string, double> values = {};
  Step start = {Values(operation)};
};

std::string text_of_member(const std::string& name, const json& value) {
  if (!value.is_string()) fail("'{}' has the wrong type; it must be text in quotes", name);
  return value;
}

// A parameter may have any name, so the values lie apart from the step's other members.
Step read_users_step(const json& stored, const PresetPlace& place) {
  const auto path_of = [&](const std::string& name, const json& value) {
    return (std::filesystem::path(place.folder) / text_of_member(name, value)).string();
  };
  SharedKernel rung = user_kernel::compile_or_throw(path_of("op", stored["op"]),
                                                    user_kernel::architecture_of(place.device));
  if (!is_users(rung->version.operation))
    fail("{} redoes {}; name that as the 'op'", rung->file->path, name_of(rung->version.operation));
  if (stored.contains("kernel"))
    rung = named_rung(rung, text_of_member("kernel", stored["kernel"]));
  Step step = users_step(rung);
  for (const auto& [member, all] : stored.items()) {
    if (member == "op" || member == "kernel") continue;
    if ((member != "set" && member != "with") || !all.is_object())
      fail(
          R"(a step of your own has 'op', 'kernel', 'set' and 'with', as in "set": {{"size": 5}})");
    for (const auto& [name, value] : all.items()) {
      if (member == "with") {
        give_input(step, name, path_of(name, value));
      } else {
        step.values.set(
            name, read_value(value, step.operation(), describe(step.operation()).parameter(name)));
      }
    }
  }
  return step;
}

void store_users_step(const Step& step, const std::string& folder, nlohmann::ordered_json& stored) {
  const auto path_text = [&](const std::string& path) {
    const std::filesystem::path whole = std::filesystem::absolute(path);
    const std::string text = folder.empty() ? whole : std::filesystem::proximate(whole, folder);
    if (!is_utf8(text))
      fail("a chain is JSON, which cannot name {}; rename it in UTF-8", as_utf8(text));
    return user_kernel::names_a_file(text) ? text : "./" + text;
  };
  stored["op"] = path_text(step.user_kernel->file->path);
  stored["kernel"] = step.user_kernel->version.name;
  for (const Control& control : controls_of(step.operation()))
    stored["set"][control.name] = stored_value(control, step.values[control.name]);
  for (const std::string& name : further_input_names(step)) {
    if (step.with.contains(name)) stored["with"][name] = path_text(step.with.at(name)->path);
  }
}

StatedStep read_stated_step(const json& stored, const std::optional<PresetPlace>& place) {
  if (!stored.contains("op")) fail(R"(each of its 'steps' needs an 'op', as in {{"op": "gray"}})");
  if (place && user_kernel::names_a_file(text_of_member("op", stored["op"]))) {
    const Step own = read_users_step(stored, *place);
    return {own.operation(), {}, own};
  }
  StatedStep step{find_operation(text_of_member("op", stored["op"]))};
  const Description& description = describe(step.operation);
  const auto takes_otsu = std::ranges::find_if(description.parameters, [](const Parameter& each) {
    return std::ranges::count(each.words, "otsu", &Parameter::Word::text) > 0;
  });
  for (const auto& [name, value] : stored.items()) {
    // The library's typed classes have a flag for that word.
    const bool is_otsu =
        name == "otsu" && value.is_boolean() && takes_otsu != description.parameters.end();
    if (name == "op" || (is_otsu && !value)) continue;
    const Parameter& parameter = is_otsu ? *takes_otsu : description.parameter(name);
    const double number = is_otsu ? no_number : read_value(value, step.operation, parameter);
    if (!step.values.emplace(parameter.name, number).second)
      fail("{} has both 'otsu' and '{}'; give only one", name_of(step.operation), parameter.name);
  }
  return step;
}

// In a chain, the threshold before label does the cutting that label's own values describe.
void move_cut_to_threshold(StatedStep& threshold, StatedStep& label, int format) {
  std::map<std::string, double>& cut = threshold.values;
  if (label.values["threshold"] != 0 && cut["level"] == 0 && cut["adaptive"] == 0) {
    cut["level"] = std::exchange(label.values["threshold"], 0);
  }
  if (format == 1)
    cut["invert"] = cut["invert"] != std::exchange(label.values["invert"], 0) ? 1 : 0;
}

// In format 1, the steps that share an option have one value, which any of them may state.
void share_values_of_format_1(std::vector<StatedStep>& steps) {
  for (const StatedStep& stating : steps) {
    for (const Control& control : controls_of(stating.operation)) {
      const auto stated = stating.values.find(std::string(control.name));
      if (control.role != Control::Role::shared || stated == stating.values.end()) continue;
      for (StatedStep& step : steps) {
        if (presentation_of(step.operation).control(control.name) != nullptr)
          step.values.insert(*stated);
      }
    }
  }
}

void require_use(const StatedStep& stated, const Settings& chain, StepId id) {
  const Values used = values_read(chain, id);
  for (const auto& [name, value] : stated.values) {
    const Parameter& parameter = describe(id.operation).parameter(name);
    const bool is_of_mask = parameter.is_of_input && chain.reads_ids();
    if ((is_of_mask ? chain.steps.front().values : used)[name] == value) continue;
    std::string cause = is_of_mask ? "as the first step reads the mask" : "in this chain";
    if (!is_of_mask && !used.reads(name)) {
      cause = fmt::format("{} '{}{}'", parameter.needs.empty() ? "with" : "without",
                          parameter.needs, parameter.unless);
    }
    fail("{}'s '{}' would have no effect {}; leave it out", name_of(id.operation), name, cause);
  }
}

void read_preset_steps(const json& stored, int format, const std::optional<PresetPlace>& place,
                       Settings& chain) {
  if (!stored.is_array() || stored.empty()) fail("'steps' must list one step or more");
  if (stored.size() > most_steps)
    fail("it has {} 'steps', and a chain has at most {}", stored.size(), most_steps);
  std::vector<StatedStep> steps;
  for (const json& each : stored) {
    StatedStep step = read_stated_step(each, place);
    if (step.operation == Operation::label && !steps.empty() &&
        steps.back().operation == Operation::threshold) {
      move_cut_to_threshold(steps.back(), step, format);
    }
    steps.push_back(std::move(step));
  }
  if (format == 1) share_values_of_format_1(steps);
  chain.steps.clear();
  for (const StatedStep& stated : steps) {
    Step& step = chain.insert(chain.steps.size(), stated.start);
    for (const auto& [name, value] : stated.values) {
      if (presentation_of(stated.operation).control(name) != nullptr) step.values.set(name, value);
    }
  }
  for (std::size_t i = 0; i < steps.size(); ++i) require_use(steps[i], chain, chain.steps[i].id());
  for (Step& step : chain.steps) {
    for (const Control& control : controls_of(step.operation())) {
      if (const Control* end = &control + 1; control.role == Control::Role::starts_range &&
                                             !control.wraps &&
                                             step.values[control.name] > step.values[end->name])
        fail("{}'s '{}' is above its '{}'", name_of(step.operation()), control.name, end->name);
      if (!may_be_read(chain, step.id(), control)) step.values.set(control.name, control.initial);
    }
  }
}

// The first of the names is the default, which a preset leaves out.
template <class Choice>
void read_choice(const std::string& name, const json& value,
                 std::span<const std::string_view> names, Choice& choice) {
  const auto found = std::ranges::find(names, text_of_member(name, value));
  if (found == names.end()) fail("'{}' must be one of {}", name, fmt::join(names.subspan(1), ", "));
  choice = static_cast<Choice>(found - names.begin());
}

std::uint32_t read_area(const std::string& name, const json& value) {
  if (!value.is_number_unsigned() || value > UINT32_MAX) {
    fail("'{}' must be a whole number from 0 to {}", name, UINT32_MAX);
  }
  return value;
}

io::Range read_range(const json& value) {
  if (!value.is_array() || value.size() != 2 || !value[0].is_number() || !value[1].is_number() ||
      value[0] >= value[1]) {
    fail("'range' must be [LO, HI], with LO below HI, or \"full\"");
  }
  return {value[0], value[1]};
}

template <class Parse>
auto parse_member(const std::string& name, const json& value, Parse parse) {
  try {
    return parse(text_of_member(name, value));
  } catch (const ArgumentError& error) {
    fail("'{}': {}", name, error.what());
  }
}

void read_member(const std::string& name, const json& value, Preset& preset) {
  if (name == "channel") {
    preset.reading.channel =
        parse_member(name, value.is_number() ? json(value.dump()) : value, io::parse_channel);
  } else if (name == "planes") {
    read_choice(name, value, io::planes_names, preset.reading.planes);
  } else if (name == "ids") {
    if (!preset.chain.reads_ids()) fail("'ids' would have no effect on a picture; leave it out");
    read_choice(name, value, io::id_colors_names, preset.reading.ids);
  } else if (name == "crop") {
    preset.crop = parse_member(name, value, parse_crop);
  } else if (name == "range" && value == io::full_range_name) {
    preset.reading.to_bytes = io::ToBytes::by_full_range;
  } else if (name == "range") {
    preset.reading.range = read_range(value);
  } else if (name == "min_area" || name == "max_area") {
    (name == "min_area" ? preset.table.min_area : preset.table.max_area) = read_area(name, value);
  } else if (name == "pixel_size") {
    preset.table.pixel_size = parse_member(name, value, io::parse_pixel_size);
  } else if (name != "kernelscope_chain" && name != "input" && name != "steps") {
    fail(
        "a chain has no '{}'; it may have input, steps, channel, planes, ids, crop, range, "
        "min_area, max_area and "
        "pixel_size",
        name);
  }
}

}  // namespace

json stored_value(const Parameter& parameter, double value) {
  if (parameter.type == Parameter::Type::flag) return value != 0;
  if (parameter.type == Parameter::Type::choice || value < parameter.least || is_word(value)) {
    return parameter.word_for(value)->text;
  }
  const bool is_whole = value == std::floor(value) && std::abs(value) < 0x1p53;
  return is_whole ? json(static_cast<std::int64_t>(value)) : json(value);
}

double read_value(const json& stored, Operation operation, const Parameter& parameter) {
  const bool fits = stored.is_string() || stored.is_number() ||
                    (stored.is_boolean() && parameter.type == Parameter::Type::flag);
  if (!fits) {
    fail("{}'s '{}' has the wrong type; it must be {}", name_of(operation), parameter.name,
         parameter.type == Parameter::Type::flag ? "true or false" : parameter.allowed());
  }
  Values checked(operation);
  if (stored.is_string()) {
    checked.set(parameter.name, stored.get<std::string>());
  } else {
    checked.set(parameter.name, stored.is_boolean() ? stored.get<bool>() : stored.get<double>());
  }
  return checked[parameter.name];
}

bool has_levels(const Settings& chain) {
  return std::ranges::any_of(chain.steps, [](const Step& step) {
    return step.operation() == Operation::canny ||
           (step.operation() == Operation::threshold &&
            (!is_word(step.values["level"]) || !step.values.reads("level")));
  });
}

io::ReadOptions stored_part(const io::ReadOptions& reading, io::ReadOptions over) {
  if (!over.range) over.range = reading.range;
  if (reading.to_bytes == io::ToBytes::by_full_range) over.to_bytes = reading.to_bytes;
  if (over.channel == io::Channel::all) over.channel = reading.channel;
  if (over.planes == io::Planes::automatic) over.planes = reading.planes;
  if (over.ids == io::IdColors::automatic) over.ids = reading.ids;
  return over;
}

std::vector<std::pair<std::string_view, std::string>> reading_choices(const Preset& preset) {
  const io::ReadOptions& reading = preset.reading;
  std::vector<std::pair<std::string_view, std::string>> made;
  const auto add = [&](std::string_view name, auto choice, const auto& names) {
    if (const auto place = static_cast<std::size_t>(choice); place != 0)
      made.emplace_back(name, names.at(place));
  };
  if (preset.chain.reads_ids()) add("ids", reading.ids, io::id_colors_names);
  if (reading.channel != io::Channel::all) made.emplace_back("channel", to_text(reading.channel));
  add("planes", reading.planes, io::planes_names);
  if (reading.to_bytes == io::ToBytes::by_full_range && !reading.range && !preset.chain.reads_ids())
    made.emplace_back("range", io::full_range_name);
  return made;
}

nlohmann::ordered_json stored_preset(const Preset& preset, const std::string& folder) {
  const Settings& chain = preset.chain;
  nlohmann::ordered_json root{{"kernelscope_chain", preset_format},
                              {"input", chain.reads_ids() ? "mask" : "picture"}};
  for (const auto& [name, word] : reading_choices(preset)) root[name] = word;
  if (preset.reading.channel > io::Channel::alpha)
    root["channel"] = number_of(preset.reading.channel);
  for (const Step& step : chain.steps) {
    auto& stored =
        root["steps"].emplace_back(nlohmann::ordered_json{{"op", name_of(step.operation())}});
    if (is_users(step.operation())) {
      store_users_step(step, folder, stored);
      continue;
    }
    for (const Control& control : controls_of(step.operation())) {
      if (is_read(chain, step.id(), control))
        stored[control.name] = stored_value(control, step.values[control.name]);
    }
  }
  if (preset.crop) root["crop"] = crop_text(*preset.crop);
  if (const auto& range = preset.reading.range) root["range"] = {range->low, range->high};
  if (preset.table.min_area != TableOptions{}.min_area) root["min_area"] = preset.table.min_area;
  if (preset.table.max_area != TableOptions{}.max_area) root["max_area"] = preset.table.max_area;
  if (preset.table.pixel_size) root["pixel_size"] = to_text(*preset.table.pixel_size);
  return root;
}

Preset preset_from(const json& stored, const std::optional<PresetPlace>& place) {
  if (!stored.contains("kernelscope_chain") || !stored.contains("steps")) {
    fail("this is no chain; the window saves one with Save, then Save the chain");
  }
  const json& format = stored["kernelscope_chain"];
  if (format != 1 && format != preset_format)
    fail("its format is {}, and this release reads 1 and {}", format.dump(), preset_format);
  Preset preset;
  const json input = stored.value("input", json("picture"));
  if (input != "picture" && input != "mask") fail("'input' must be picture or mask");
  if (input == "mask") preset.chain.input = Kind::ids;
  read_preset_steps(stored["steps"], format, place, preset.chain);
  for (const auto& [name, value] : stored.items()) read_member(name, value, preset);
  if (format == 1 && !preset.reading.range && has_levels(preset.chain))
    preset.reading.to_bytes = io::ToBytes::by_full_range;
  return preset;
}

Preset read_preset(const std::string& path, int device) {
  return naming_errors(path, [&] {
    json stored;
    try {
      stored = parse_json(decode_text(io::read_whole(path, most_preset_mebibytes, "a preset")),
                          RepeatedMembers::refuse);
    } catch (const json::exception& error) {
      fail("this is no chain, as it is not JSON: {}", text_after(error.what(), "]"));
    }
    const std::string folder = io::is_pipe(path) ? "" : std::filesystem::path(path).parent_path();
    return preset_from(stored, PresetPlace{folder, device});
  });
}

std::string write_preset(const std::string& path, const Preset& preset, io::Existing existing) {
  io::OutputFile out(path, existing);
  out.write(stored_preset(preset, std::filesystem::absolute(path).parent_path()).dump(2) + '\n');
  return out.commit();
}

}  // namespace kernelscope

#include "app/pipeline/preset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "app/io/fail.hpp"
#include "app/io/input_file.hpp"
#include "app/io/json.hpp"
#include "app/io/text.hpp"

namespace kernelscope::pipeline {
namespace {

using nlohmann::json;

constexpr int preset_format = 1;
constexpr std::size_t most_preset_mebibytes = 1;

// What one step of a preset states.
struct StatedStep {
  Operation operation;
  std::map<std::string, double> values = {};
};

double value_from(const json& stored, Operation operation, const Parameter& parameter) {
  const bool fits = stored.is_string() || stored.is_number() ||
                    (stored.is_boolean() && parameter.type == Parameter::Type::flag);
  if (!fits) {
    io::fail("{}'s '{}' has the wrong type; it must be {}", name_of(operation), parameter.name,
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

std::string text_of_member(const std::string& name, const json& value) {
  if (!value.is_string()) io::fail("'{}' has the wrong type; it must be text in quotes", name);
  return value;
}

StatedStep read_stated_step(const json& stored) {
  if (!stored.contains("op"))
    io::fail(R"(each of its 'steps' needs an 'op', as in {{"op": "gray"}})");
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
    const double number = is_otsu ? no_number : value_from(value, step.operation, parameter);
    if (!step.values.emplace(parameter.name, number).second)
      io::fail("{} has both 'otsu' and '{}'; give only one", name_of(step.operation),
               parameter.name);
  }
  return step;
}

// In a chain, the threshold before label does the cutting that label's own values describe.
void move_cut_to_threshold(StatedStep& threshold, StatedStep& label) {
  std::map<std::string, double>& cut = threshold.values;
  if (label.values["threshold"] != 0 && cut["level"] == 0 && cut["adaptive"] == 0) {
    cut["level"] = std::exchange(label.values["threshold"], 0);
  }
  cut["invert"] = cut["invert"] != std::exchange(label.values["invert"], 0) ? 1 : 0;
}

void require_order(const std::vector<StatedStep>& steps, const Settings& chain) {
  if (std::ranges::equal(running(chain), steps, {}, {}, &StatedStep::operation)) return;
  std::string names;
  for (const Operation operation : running(chain)) names += fmt::format(" {}", name_of(operation));
  io::fail("its steps do not make a chain in that order; the nearest is:{}", names);
}

void require_use(const StatedStep& step, const Settings& chain) {
  const Values used = values_read(chain, step.operation);
  for (const auto& [name, value] : step.values) {
    const Parameter& parameter = describe(step.operation).parameter(name);
    const bool is_of_mask = parameter.role == Parameter::Role::of_input && chain.reads_ids();
    if ((is_of_mask ? chain[step.operation].values : used)[name] == value) continue;
    std::string cause = "in this chain";
    if (is_shared(parameter) && chain[step.operation].values[name] != value) {
      cause = "as another step gives it a different value";
    } else if (!used.reads(name)) {
      cause = fmt::format("{} '{}{}'", parameter.needs.empty() ? "with" : "without",
                          parameter.needs, parameter.unless);
    }
    io::fail("{}'s '{}' would have no effect {}; leave it out", name_of(step.operation), name,
             cause);
  }
}

void read_preset_steps(const json& stored, Settings& chain) {
  if (!stored.is_array() || stored.empty()) io::fail("'steps' must list one step or more");
  std::vector<StatedStep> steps;
  for (const json& each : stored) {
    StatedStep step = read_stated_step(each);
    if (chain.reads_ids() && !takes_ids(step.operation))
      io::fail("{} cannot read a mask", name_of(step.operation));
    if (std::ranges::count(steps, step.operation, &StatedStep::operation) > 0)
      io::fail("its 'steps' have {} twice", name_of(step.operation));
    if (step.operation == Operation::label && !steps.empty() &&
        steps.back().operation == Operation::threshold) {
      move_cut_to_threshold(steps.back(), step);
    }
    steps.push_back(std::move(step));
  }
  for (const StatedStep& step : steps) {
    for (const auto& [name, value] : step.values)
      set_value(chain, step.operation, describe(step.operation).parameter(name), value);
    switch_on(chain, step.operation);
  }
  if (chain.reads_ids() && steps.back().operation == Operation::label)
    switch_off(chain, Operation::boxes);
  require_order(steps, chain);
  for (const StatedStep& step : steps) require_use(step, chain);
}

std::uint32_t read_area(const std::string& name, const json& value) {
  if (!value.is_number_unsigned() || value > UINT32_MAX) {
    io::fail("'{}' must be a whole number from 0 to {}", name, UINT32_MAX);
  }
  return value;
}

io::Range read_range(const json& value) {
  if (!value.is_array() || value.size() != 2 || !value[0].is_number() || !value[1].is_number() ||
      value[0] >= value[1]) {
    io::fail("'range' must be [LO, HI], with LO below HI");
  }
  return {value[0], value[1]};
}

template <class Parse>
auto parse_member(const std::string& name, const json& value, Parse parse) {
  try {
    return parse(text_of_member(name, value));
  } catch (const ArgumentError& error) {
    io::fail("'{}': {}", name, error.what());
  }
}

void read_member(const std::string& name, const json& value, Preset& preset) {
  if (name == "steps") {
    read_preset_steps(value, preset.chain);
  } else if (name == "crop") {
    preset.crop = parse_member(name, value, parse_crop);
  } else if (name == "range") {
    preset.range = read_range(value);
  } else if (name == "min_area" || name == "max_area") {
    (name == "min_area" ? preset.table.min_area : preset.table.max_area) = read_area(name, value);
  } else if (name == "pixel_size") {
    preset.table.pixel_size = parse_member(name, value, io::parse_pixel_size);
  } else if (name != "kernelscope_chain" && name != "input") {
    io::fail(
        "a chain has no '{}'; it may have input, steps, crop, range, min_area, max_area and "
        "pixel_size",
        name);
  }
}

}  // namespace

json stored_value(const Parameter& parameter, double value) {
  if (parameter.type == Parameter::Type::flag) return value != 0;
  if (parameter.type == Parameter::Type::choice || value < parameter.least) {
    return parameter.word_for(value)->text;
  }
  return parameter.type == Parameter::Type::real ? json(value)
                                                 : json(static_cast<std::int64_t>(value));
}

void read_value(const json& stored, Settings& settings, Operation operation,
                const Parameter& parameter) {
  set_value(settings, operation, parameter, value_from(stored, operation, parameter));
}

nlohmann::ordered_json stored_preset(const Preset& preset) {
  const Settings& chain = preset.chain;
  nlohmann::ordered_json root{{"kernelscope_chain", preset_format},
                              {"input", chain.reads_ids() ? "mask" : "picture"}};
  for (const Operation operation : running(chain)) {
    auto& step = root["steps"].emplace_back(nlohmann::ordered_json{{"op", name_of(operation)}});
    for (const Parameter& parameter : describe(operation).parameters) {
      if (is_read(chain, operation, parameter)) {
        step[parameter.name] = stored_value(parameter, chain[operation].values[parameter.name]);
      }
    }
  }
  if (preset.crop) root["crop"] = crop_text(*preset.crop);
  if (preset.range) root["range"] = {preset.range->low, preset.range->high};
  if (preset.table.min_area != TableOptions{}.min_area) root["min_area"] = preset.table.min_area;
  if (preset.table.max_area != TableOptions{}.max_area) root["max_area"] = preset.table.max_area;
  if (preset.table.pixel_size) root["pixel_size"] = to_text(*preset.table.pixel_size);
  return root;
}

Preset preset_from(const json& stored) {
  if (!stored.contains("kernelscope_chain") || !stored.contains("steps")) {
    io::fail("this is no chain; the window saves one with Save, then Save the chain");
  }
  if (stored["kernelscope_chain"] != preset_format) {
    io::fail("its format is {}, and this release reads {}", stored["kernelscope_chain"].dump(),
             preset_format);
  }
  Preset preset;
  const json input = stored.value("input", json("picture"));
  if (input != "picture" && input != "mask") io::fail("'input' must be picture or mask");
  if (input == "mask") preset.chain.input = Kind::ids;
  for (const auto& [name, value] : stored.items()) read_member(name, value, preset);
  return preset;
}

Preset read_preset(const std::string& path) {
  return io::naming_errors(path, [&] {
    json stored;
    try {
      stored =
          io::parse_json(io::decode_text(io::read_whole(path, most_preset_mebibytes, "a preset")),
                         io::RepeatedMembers::refuse);
    } catch (const json::exception& error) {
      io::fail("this is no chain, as it is not JSON: {}", io::after(error.what(), "]"));
    }
    return preset_from(stored);
  });
}

std::string write_preset(const std::string& path, const Preset& preset, io::Existing existing) {
  io::OutputFile out(path, existing);
  out.write(stored_preset(preset).dump(2) + '\n');
  return out.commit();
}

void adopt(Settings& settings, const Settings& preset) {
  settings.input = preset.input;
  for (Step& step : settings.steps) {
    const Step given = is_users(step.operation()) ? Step{step.values} : preset[step.operation()];
    preset.reads_ids() ? step.on_for_ids = given.on_for_ids : step.on = given.on;
  }
  for (const Operation operation : running(preset)) {
    for (const Parameter& parameter : describe(operation).parameters) {
      if (may_be_read(preset, operation, parameter)) {
        set_value(settings, operation, parameter, preset[operation].values[parameter.name]);
      }
    }
  }
}

}  // namespace kernelscope::pipeline

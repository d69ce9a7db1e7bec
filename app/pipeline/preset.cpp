#include "app/pipeline/preset.hpp"

#include <fmt/format.h>

#include "app/io/fail.hpp"
#include "app/io/input_file.hpp"
#include "app/io/json.hpp"
#include "app/io/text.hpp"

namespace kernelscope::pipeline {
namespace {

using nlohmann::json;

constexpr int preset_format = 1;

void read_preset_step(const json& step, Settings& chain) {
  const Operation operation = find_operation(step.at("op").get<std::string>());
  for (const auto& [name, value] : step.items()) {
    if (name != "op") read_value(value, chain, operation, describe(operation).parameter(name));
  }
  if (chain.reads_ids() && !takes_ids(operation))
    io::fail("{} cannot read a mask", name_of(operation));
  switch_on(chain, operation);
}

void read_preset_steps(const json& steps, Settings& chain) {
  if (!steps.is_array() || steps.empty()) io::fail("'steps' must list one step or more");
  std::vector<Operation> listed;
  for (const json& step : steps) {
    read_preset_step(step, chain);
    listed.push_back(find_operation(step.at("op").get<std::string>()));
  }
  if (chain.reads_ids() && listed == std::vector{Operation::label})
    switch_off(chain, Operation::boxes);
  if (running(chain) == listed) return;
  std::string names;
  for (const Operation operation : running(chain)) names += fmt::format(" {}", name_of(operation));
  io::fail("its steps do not make a chain in that order; the nearest is:{}", names);
}

std::uint32_t read_area(const std::string& name, const json& value) {
  if (!value.is_number_unsigned() || value > UINT32_MAX) {
    io::fail("'{}' must be a whole number from 0 to {}", name, UINT32_MAX);
  }
  return value;
}

io::Range read_range(const json& value) {
  if (!value.is_array() || value.size() != 2 ||
      !(value[0].get<double>() < value[1].get<double>())) {
    io::fail("'range' must be [LO, HI], with LO below HI");
  }
  return {value[0], value[1]};
}

void read_member(const std::string& name, const json& value, Preset& preset) {
  if (name == "steps") {
    read_preset_steps(value, preset.chain);
  } else if (name == "crop") {
    preset.crop = parse_crop(value.get<std::string>());
  } else if (name == "range") {
    preset.range = read_range(value);
  } else if (name == "min_area" || name == "max_area") {
    (name == "min_area" ? preset.table.min_area : preset.table.max_area) = read_area(name, value);
  } else if (name == "pixel_size") {
    preset.table.pixel_size = io::parse_pixel_size(value.get<std::string>());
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
  Values checked(operation);
  if (stored.is_string()) {
    checked.set(parameter.name, stored.get<std::string>());
  } else {
    checked.set(parameter.name, stored.is_boolean() ? stored.get<bool>() : stored.get<double>());
  }
  set_value(settings, operation, parameter, checked[parameter.name]);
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

Preset preset_from(const json& stored) try {
  if (!stored.contains("kernelscope_chain") || !stored.contains("steps")) {
    io::fail("this is no chain; the window saves one with Save, then Save the chain");
  }
  if (stored["kernelscope_chain"] != preset_format) {
    io::fail("its format is {}, and this release reads {}", stored["kernelscope_chain"].dump(),
             preset_format);
  }
  Preset preset;
  const std::string input = stored.value("input", "picture");
  if (input != "picture" && input != "mask") io::fail("'input' must be picture or mask");
  if (input == "mask") preset.chain.input = Kind::ids;
  for (const auto& [name, value] : stored.items()) read_member(name, value, preset);
  return preset;
} catch (const json::exception& error) {
  io::fail("a value is missing or of the wrong type: {}", io::after(error.what(), "]"));
}

Preset read_preset(const std::string& path) {
  return io::naming_errors(path, [&] {
    json stored;
    try {
      stored = io::parse_json(io::decode_text(io::InputFile(path).all(), io::NotUtf8::latin1));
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

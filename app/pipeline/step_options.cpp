#include "app/pipeline/step_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "app/io/text.hpp"

namespace kernelscope::pipeline {
namespace {

bool switches_off(const Parameter& parameter, double value) {
  return parameter.role == Parameter::Role::switches && !parameter.allows(value);
}

void switch_steps(Settings& settings, Operation operation, const StepOptions& options) {
  for (const Operation each : chain_order()) switch_off(settings, each);
  const auto source = source_named(options.source.value_or(""));
  if (source && can_precede(*source, operation)) switch_on(settings, *source);
  switch_on(settings, operation);
  for (const Operation each : running(settings)) {
    for (const Operation brought : describe(each).brings) switch_on(settings, brought);
  }
  for (const Operation each : chain_order()) {
    for (const Parameter& parameter : describe(each).parameters) {
      const auto value = options.value_of(parameter);
      if (!value || !can_precede(each, operation)) continue;
      if (parameter.role == Parameter::Role::enables && *value != parameter.initial)
        switch_on(settings, each);
      if (parameter.role != Parameter::Role::switches) continue;
      switches_off(parameter, *value) ? switch_off(settings, each) : switch_on(settings, each);
    }
  }
}

// Of the steps that have the option, the first that runs, or else the first.
bool takes_option(const Settings& settings, Operation operation, const Parameter& parameter) {
  std::vector<Operation> steps = running(settings);
  steps.insert(steps.end(), chain_order().begin(), chain_order().end());
  return operation == *std::ranges::find_if(steps, [&](Operation each) {
           return std::ranges::count(describe(each).parameters, parameter.option,
                                     &Parameter::option) > 0;
         });
}

}  // namespace

std::string source_of(const Settings& settings) {
  if (settings.reads_ids()) return std::string(ids_source);
  for (const Operation operation : running(settings)) {
    const std::string_view source = describe(operation).source;
    if (!source.empty() && operation != settings.last().operation()) return std::string(source);
  }
  return "";
}

std::optional<double> StepOptions::value_of(const Parameter& parameter) const {
  const auto found = given.find(parameter.option);
  return found == given.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Operation> source_named(std::string_view source) {
  for (const Operation operation : operations()) {
    if (!source.empty() && describe(operation).source == source) return operation;
  }
  return std::nullopt;
}

Settings command_settings(Operation operation, const StepOptions& options, Settings base) {
  const bool reads_ids = options.source ? takes_ids(operation) && *options.source == ids_source
                                        : describe(operation).inputs.front() == Kind::ids;
  base.input = reads_ids ? Kind::ids : Kind::picture;
  if (reads_ids) {
    for (Step& step : base.steps) step.on_for_ids = step.operation() == operation;
    if (options.splits) switch_on(base, Operation::label);
  } else {
    switch_steps(base, operation, options);
  }
  for (const Operation each : chain_order()) {
    for (const Parameter& parameter : describe(each).parameters) {
      const auto value = options.value_of(parameter);
      if (!value || !takes_option(base, each, parameter)) continue;
      if (!switches_off(parameter, *value)) {
        set_value(base, each, parameter, *value);
      } else if (each == operation) {
        base[each].values.set(parameter.name, parameter.least);  // it has to write something
      }
      // What replaces this one would hide it.
      for (const Parameter& other : describe(each).parameters) {
        if (other.name == parameter.unless && !options.value_of(other)) {
          base[each].values.set(other.name, other.initial);
        }
      }
    }
  }
  return base;
}

StepOptions options_of(const Settings& settings) {
  StepOptions options{.splits = settings.reads_ids() && runs(settings, Operation::label)};
  if (settings.reads_ids()) options.source = ids_source;
  for (const Step& step : settings.steps) {
    if (is_users(step.operation())) continue;
    const Description& description = describe(step.operation());
    const bool is_running = runs(settings, step.operation());
    if (is_running && !description.source.empty()) options.source = description.source;
    for (const Parameter& parameter : description.parameters) {
      if (is_read(settings, step.operation(), parameter)) {
        options.given.emplace(parameter.option, step.values[parameter.name]);
      } else if (!is_running && switches_off(parameter, step_off)) {
        options.given.emplace(parameter.option, step_off);
      }
    }
  }
  return options;
}

StepOptions overriding(StepOptions first, const StepOptions& second) {
  auto rest = second.given;
  for (const Operation operation : operations()) {
    const Description& description = describe(operation);
    for (const Parameter& parameter : description.parameters) {
      if (!parameter.unless.empty() && first.value_of(parameter)) {
        rest.erase(std::string(description.parameter(parameter.unless).option));
      }
    }
  }
  first.given.merge(rest);
  if (!first.source) first.source = second.source;
  first.splits |= second.splits;
  return first;
}

void assign(Values& values, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == assignment.npos) {
    throw ArgumentError(fmt::format("--set takes NAME=VALUE, not '{}'", assignment));
  }
  const std::string_view name = io::trim(assignment.substr(0, equals));
  const std::string_view text = io::trim(assignment.substr(equals + 1));
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  is_number ? values.set(name, value) : values.set(name, text);
}

std::string value_text(const Parameter& parameter, double value) {
  const bool is_number = parameter.type != Parameter::Type::choice && value >= parameter.least;
  return is_number ? fmt::format("{}", value) : std::string(parameter.word_for(value)->text);
}

std::string as_options(const Settings& settings) {
  const Operation operation = settings.last().operation();
  const std::string source = source_of(settings);
  std::string text = source == source_of(command_settings(operation, {}, blank_like(settings)))
                         ? ""
                         : " --from " + source;
  if (splits(settings)) text += " --split";
  const Settings usual = command_settings(operation, {.source = source}, blank_like(settings));
  for (const Step& step : settings.steps) {
    const Operation each = step.operation();
    for (const Parameter& parameter : describe(each).parameters) {
      const bool switches = parameter.role == Parameter::Role::switches;
      if (switches && runs(usual, each) && !runs(settings, each)) {
        text += fmt::format(" {} {}", parameter.option, step_off);
      }
      const double value = step.values[parameter.name];
      const bool must_be_given =
          parameter.option == level_option ||
          (switches && (!runs(usual, each) || parameter.type == Parameter::Type::choice));
      if (!is_read(settings, each, parameter) || (value == parameter.initial && !must_be_given)) {
        continue;
      }
      text += fmt::format(" {}", parameter.option);
      if (is_users(each)) {
        text += '=' + value_text(parameter, value);
      } else if (parameter.type != Parameter::Type::flag)
        text += ' ' + value_text(parameter, value);
    }
  }
  return text;
}

}  // namespace kernelscope::pipeline

#include "app/cli/step_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/cli/console.hpp"
#include "app/cli/values.hpp"

namespace kernelscope::cli {
namespace {

using pipeline::can_precede;
using pipeline::chain_order;
using pipeline::Settings;
using Role = Parameter::Role;
using Type = Parameter::Type;

bool takes_off(const Parameter& parameter) {
  return parameter.role == Role::switches && parameter.type != Type::choice;
}

std::string allowed_text(const Parameter& parameter) {
  return parameter.allowed() + (takes_off(parameter) ? ", or 0 for none" : "");
}

double parse_value(const Parameter& parameter, const std::string& text) {
  const auto word = std::ranges::find(parameter.words, text, &Parameter::Word::text);
  if (word != parameter.words.end()) return word->value;
  std::optional<double> value = parameter.type == Type::choice ? std::nullopt : read_number(text);
  // A fraction changes nothing, as whole values are above 127.5 exactly when they are above 127.
  if (value && parameter.role == Role::cuts && parameter.type == Type::whole)
    *value = std::floor(*value);
  if (!value ||
      !(parameter.allows(*value) || (takes_off(parameter) && *value == pipeline::step_off))) {
    refuse_value(text, allowed_text(parameter));
  }
  return *value;
}

std::string placeholder(const Parameter& parameter) {
  std::vector<std::string_view> forms;
  if (parameter.type != Type::choice) forms.emplace_back("N");
  for (const Parameter::Word& word : parameter.words) {
    if (parameter.type == Type::choice || word.value == no_number) forms.push_back(word.text);
  }
  return fmt::format("{}", fmt::join(forms, "|"));
}

std::string default_text(Operation operation, const Parameter& parameter) {
  std::string initial = pipeline::value_text(parameter, parameter.initial);
  if (parameter.option == pipeline::level_option) return initial + " for a mask";
  if (parameter.role != Role::switches) return initial;
  if (!takes_off(parameter)) return "none";
  std::vector<std::string_view> users{name_of(operation)};
  for (const Operation other : chain_order()) {
    const Description& description = describe(other);
    if (std::ranges::count(description.brings, operation) > 0) users.push_back(description.result);
  }
  return fmt::format("{} for {}, else 0", initial, fmt::join(users, " and "));
}

// What --from can name for that operation.
std::vector<std::string_view> sources_of(Operation operation) {
  std::vector<std::string_view> sources;
  if (pipeline::takes_ids(operation)) sources.push_back(pipeline::ids_source);
  for (const Operation other : chain_order()) {
    const std::string_view source = describe(other).source;
    if (!source.empty() && can_precede(other, operation)) sources.push_back(source);
  }
  return sources;
}

std::string picture_sources(Operation operation) {
  std::vector<std::string_view> sources = sources_of(operation);
  std::erase(sources, pipeline::ids_source);
  return fmt::format("--from {}", fmt::join(sources, " or --from "));
}

// What would make the chain read the parameter, if anything.
std::string cure_for(const Settings& settings, Operation owner, const Parameter& parameter) {
  const Operation last = settings.last().operation();
  const Description& description = describe(owner);
  if (owner != last && !can_precede(owner, last)) return "";
  if (parameter.role == Role::of_input) return fmt::format("--from {}", pipeline::ids_source);
  if (pipeline::runs(settings, owner)) {
    return parameter.needs.empty() ? ""
                                   : std::string(description.parameter(parameter.needs).option);
  }
  if (parameter.role == Role::shared && settings.reads_ids()) return "--split";
  if (!description.source.empty()) return fmt::format("--from {}", description.source);
  const auto switches = std::ranges::find(description.parameters, Role::switches, &Parameter::role);
  return settings.reads_ids() || switches == description.parameters.end()
             ? picture_sources(last)
             : std::string(switches->option);
}

bool is_option_of_a_step(std::string_view option) {
  return !option.empty() && std::ranges::any_of(operations(), [&](Operation operation) {
    return std::ranges::count(describe(operation).parameters, option, &Parameter::option) > 0;
  });
}

}  // namespace

void StepFlags::add_to(Command& command, std::span<const Operation> for_operations) {
  add_source(command, for_operations);
  std::set<std::string_view> declared{""};
  for (const Operation step : chain_order()) {
    const auto takes_it = [&](Operation last) { return step == last || can_precede(step, last); };
    if (std::ranges::none_of(for_operations, takes_it)) continue;
    for (const Parameter& parameter : describe(step).parameters) {
      if (declared.insert(parameter.option).second) add_parameter(command, step, parameter);
    }
  }
}

void StepFlags::add_source(Command& command, std::span<const Operation> for_operations) {
  std::vector<std::string_view> sources;
  std::vector<std::string> defaults;
  for (const Operation operation : for_operations) {
    if (sources_of(operation).empty()) continue;
    sources = std::max(sources, sources_of(operation),
                       [](const auto& a, const auto& b) { return a.size() < b.size(); });
    const std::string usual = pipeline::source_of(pipeline::command_settings(operation));
    defaults.push_back(
        fmt::format("{} for {}", usual.empty() ? "the gray picture" : usual, name_of(operation)));
  }
  if (sources.empty()) return;
  command.option("--from", fmt::format("{}", fmt::join(sources, "|")),
                 fmt::format("Where the objects come from [{}]", fmt::join(defaults, ", ")),
                 [this, sources](const std::string& text) {
                   // tell_of_unused() has better words for ids where they cannot be read.
                   if (text != pipeline::ids_source && std::ranges::count(sources, text) == 0) {
                     refuse_value(text, fmt::format("one of {}", fmt::join(sources, ", ")));
                   }
                   given_.source = text;
                 });
}

void StepFlags::add_parameter(Command& command, Operation operation, const Parameter& parameter) {
  const std::string option(parameter.option);
  if (parameter.type == Type::flag) {
    return command.flag(option, std::string(parameter.help),
                        [this, option] { given_.given[option] = 1; });
  }
  const bool shows_range = parameter.type != Type::choice && parameter.most < INT32_MAX;
  command.option(
      option, placeholder(parameter),
      fmt::format("{}{} [{}]", parameter.help, shows_range ? ": " + allowed_text(parameter) : "",
                  default_text(operation, parameter)),
      [this, option, &parameter](const std::string& text) {
        given_.given[option] = parse_value(parameter, text);
      });
}

const pipeline::StepOptions& StepFlags::given() const {
  for (const Operation operation : operations()) {
    const Description& description = describe(operation);
    for (const Parameter& parameter : description.parameters) {
      if (parameter.unless.empty() || !given_.value_of(parameter)) continue;
      const Parameter& other = description.parameter(parameter.unless);
      if (given_.value_of(other).value_or(other.initial) != other.initial) {
        throw ArgumentError(fmt::format("{} takes the place of {}; give only one of the two",
                                        other.option, parameter.option));
      }
    }
  }
  return given_;
}

void StepFlags::tell_of_unused(const Settings& settings) const {
  const Operation last = settings.last().operation();
  if (given_.source && sources_of(last).empty()) {
    print_notice(fmt::format("--from has no effect on {}", name_of(last)));
  } else if (given_.source && std::ranges::count(sources_of(last), *given_.source) == 0) {
    throw ArgumentError(fmt::format("{} reads a picture, not {}; use {}", name_of(last),
                                    *given_.source, picture_sources(last)));
  }
  std::map<std::string_view, std::string> unused;
  std::set<std::string_view> used;
  for (const Operation operation : chain_order()) {
    for (const Parameter& parameter : describe(operation).parameters) {
      const auto value = given_.value_of(parameter);
      if (!value || (takes_off(parameter) && *value == pipeline::step_off)) continue;
      if (is_read(settings, operation, parameter)) used.insert(parameter.option);
      unused.emplace(parameter.option, cure_for(settings, operation, parameter));
    }
  }
  const std::string source = pipeline::source_of(settings);
  for (const auto& [option, cure] : unused) {
    if (used.contains(option)) continue;
    // Such as --offset without --adaptive, which has no default.
    if (is_option_of_a_step(cure) && !given_.given.contains(cure))
      throw ArgumentError(fmt::format("{} needs {}", option, cure));
    print_notice(fmt::format("{} has no effect on {}{}{}", option, name_of(last),
                             source.empty() ? "" : " --from " + source,
                             cure.empty() ? "" : "; it needs " + cure));
  }
}

std::optional<Operation> StepFlags::implied_operation() const {
  if (given_.source) return Operation::boxes;
  std::optional<Operation> latest;
  for (const Operation operation : chain_order()) {
    for (const Parameter& parameter : describe(operation).parameters) {
      const bool is_later = !latest || describe(operation).order > describe(*latest).order;
      if (given_.value_of(parameter) && is_later) latest = operation;
    }
  }
  // The early steps' options are taken for the start of the two commonest chains.
  if (latest == Operation::threshold) return Operation::label;
  return latest && can_precede(*latest, Operation::canny) ? Operation::canny : latest;
}

}  // namespace kernelscope::cli

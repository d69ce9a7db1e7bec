#include "app/cli/arguments/step_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/cli/arguments/values.hpp"
#include "app/cli/console.hpp"

namespace kernelscope::cli {
namespace {

using Role = Control::Role;
using Type = Parameter::Type;

bool takes_off(const Control& control) {
  return control.role == Role::switches && control.type != Type::choice;
}

std::string allowed_text(const Control& control) {
  return control.allowed() + (takes_off(control) ? ", or 0 for none" : "");
}

double parse_value(const Control& control, const std::string& text) {
  const auto word = std::ranges::find(control.words, text, &Parameter::Word::text);
  if (word != control.words.end()) return word->value;
  const std::optional<double> value =
      control.type == Type::choice ? std::nullopt : read_number(text);
  if (!value || !(control.allows(*value) || (takes_off(control) && *value == step_off))) {
    refuse_value(text, allowed_text(control));
  }
  return *value;
}

std::string placeholder(const Control& control) {
  std::vector<std::string_view> forms;
  if (control.type != Type::choice) forms.emplace_back("N");
  for (const Parameter::Word& word : control.words) {
    if (control.type == Type::choice || is_word(word.value)) forms.push_back(word.text);
  }
  return fmt::format("{}", fmt::join(forms, "|"));
}

std::string default_text(Operation operation, const Control& control) {
  std::string initial = value_text(control, control.initial);
  if (control.option == level_option) return initial + " for a mask";
  if (control.role != Role::switches) return initial;
  if (!takes_off(control)) return "none";
  std::vector<std::string_view> users{name_of(operation)};
  for (const Operation other : chain_order()) {
    const Presentation& shown = presentation_of(other);
    if (std::ranges::count(shown.brings, operation) > 0) users.push_back(shown.result);
  }
  return fmt::format("{} for {}, else 0", initial, fmt::join(users, " and "));
}

// What --from can name for that operation.
std::vector<std::string_view> sources_of(Operation operation) {
  std::vector<std::string_view> sources;
  if (takes_ids(operation)) sources.push_back(ids_source);
  for (const Operation other : chain_order()) {
    const std::string_view source = presentation_of(other).source;
    if (!source.empty() && can_precede(other, operation)) sources.push_back(source);
  }
  return sources;
}

std::string picture_sources(Operation operation) {
  std::vector<std::string_view> sources = sources_of(operation);
  std::erase(sources, ids_source);
  return fmt::format("--from {}", fmt::join(sources, " or --from "));
}

// What would make the chain read the parameter, if anything.
std::string cure_for(const Settings& settings, Operation owner, const Control& control) {
  const Operation last = settings.last().operation();
  const Presentation& shown = presentation_of(owner);
  if (owner != last && !can_precede(owner, last)) return "";
  if (owner == Operation::label && runs(settings, Operation::watershed)) return "";
  if (control.is_of_input) return fmt::format("--from {}", ids_source);
  if (runs(settings, Operation::color) && shown.order < presentation_of(Operation::color).order)
    return "";
  if (runs(settings, owner)) {
    return control.needs.empty() ? "" : std::string(shown.control(control.needs)->option);
  }
  if (control.role == Role::shared && settings.reads_ids()) return "--split";
  if (!shown.source.empty()) return fmt::format("--from {}", shown.source);
  const auto switches = std::ranges::find(shown.controls, Role::switches, &Control::role);
  return settings.reads_ids() || switches == shown.controls.end() ? picture_sources(last)
                                                                  : std::string(switches->option);
}

bool is_option_of_a_step(std::string_view option) {
  return !option.empty() && std::ranges::any_of(operations(), [&](Operation operation) {
    return std::ranges::count(controls_of(operation), option, &Control::option) > 0;
  });
}

}  // namespace

void StepFlags::add_to(Command& command, std::span<const Operation> for_operations) {
  add_source(command, for_operations);
  std::set<std::string_view> declared;
  for (const Operation step : chain_order()) {
    const auto takes_it = [&](Operation last) { return can_be_in(step, last); };
    if (std::ranges::none_of(for_operations, takes_it)) continue;
    if (step == Operation::watershed && for_operations.front() != step) {
      const std::string option(watershed_option);
      command.flag(option, "Part the objects that touch",
                   [this, option] { given_.given[option] = 1; });
    }
    for (const Control& control : controls_of(step)) {
      if (declared.insert(control.option).second) add_control(command, step, control);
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
    const std::string usual = source_of(command_settings(operation));
    defaults.push_back(
        fmt::format("{} for {}", usual.empty() ? "the gray picture" : usual, name_of(operation)));
  }
  if (sources.empty()) return;
  command.option("--from", fmt::format("{}", fmt::join(sources, "|")),
                 fmt::format("Where the objects come from [{}]", fmt::join(defaults, ", ")),
                 [this, sources](const std::string& text) {
                   // tell_of_unused() has better words for ids where they cannot be read.
                   if (text != ids_source && std::ranges::count(sources, text) == 0) {
                     refuse_value(text, fmt::format("one of {}", fmt::join(sources, ", ")));
                   }
                   given_.source = text;
                 });
}

void StepFlags::add_control(Command& command, Operation operation, const Control& control) {
  const std::string option(control.option);
  if (control.role == Role::ends_range) return;
  if (control.role == Role::starts_range) return add_range(command, control, (&control)[1]);
  if (control.type == Type::flag) {
    return command.flag(option, std::string(control.help),
                        [this, option] { given_.given[option] = 1; });
  }
  const bool shows_range = control.type != Type::choice && control.most < INT32_MAX;
  command.option(
      option, placeholder(control),
      fmt::format("{}{} [{}]", control.help, shows_range ? ": " + allowed_text(control) : "",
                  default_text(operation, control)),
      [this, option, &control](const std::string& text) {
        given_.given[option] = parse_value(control, text);
      });
}

void StepFlags::add_range(Command& command, const Control& start, const Control& end) {
  command.option(
      std::string(start.option), "LO,HI",
      fmt::format("{} [{},{}]", start.help, start.initial, end.initial),
      [this, &start, &end](const std::string& text) {
        const std::vector<std::string> ends = split_list(text);
        if (ends.size() != 2) refuse_value(text, "two numbers, LO,HI");
        const double low = given_.given[std::string(start.option)] = parse_value(start, ends[0]);
        const double high = given_.given[std::string(end.option)] = parse_value(end, ends[1]);
        if (low > high && !start.wraps) refuse_value(text, "LO,HI, with LO at most HI");
      });
}

const StepOptions& StepFlags::given() const {
  for (const Operation operation : operations()) {
    const Presentation& shown = presentation_of(operation);
    for (const Control& control : shown.controls) {
      if (shown.control(control.unless) == nullptr || !given_.value_of(control)) continue;
      const Control& other = *shown.control(control.unless);
      if (given_.value_of(other).value_or(other.initial) != other.initial) {
        throw ArgumentError(fmt::format("{} takes the place of {}; give only one of the two",
                                        other.option, control.option));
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
  if (given_.given.contains(watershed_option) && !runs(settings, Operation::watershed))
    unused[watershed_option];
  std::set<std::string_view> used;
  for (const Operation operation : chain_order()) {
    for (const Control& control : controls_of(operation)) {
      const auto value = given_.value_of(control);
      if (!value || control.role == Role::ends_range || (takes_off(control) && *value == step_off))
        continue;
      for (const Step& step : settings.steps) {
        if (step.operation() == operation && is_read(settings, step.id(), control))
          used.insert(control.option);
      }
      unused.emplace(control.option, cure_for(settings, operation, control));
    }
  }
  const std::string source = source_of(settings);
  for (const auto& [option, cure] : unused) {
    if (used.contains(option)) continue;
    if (option == "--least-level")
      throw ArgumentError("--least-level needs --threshold otsu or li");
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
  if (given_.asks_for_watershed()) return Operation::watershed;
  std::optional<Operation> latest;
  for (const Operation operation : chain_order()) {
    for (const Control& control : controls_of(operation)) {
      const bool is_later =
          !latest || presentation_of(operation).order > presentation_of(*latest).order;
      if (given_.value_of(control) && is_later) latest = operation;
    }
  }
  // The early steps' options are taken for the start of the two commonest chains.
  if (latest == Operation::threshold) return Operation::label;
  return latest && can_precede(*latest, Operation::canny) ? Operation::canny : latest;
}

}  // namespace kernelscope::cli

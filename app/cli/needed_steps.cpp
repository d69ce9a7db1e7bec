#include "app/cli/needed_steps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernelscope::cli {
namespace {

using pipeline::can_precede;
using pipeline::ids_source;
using pipeline::Settings;
using pipeline::StepOptions;

// The first option given that asks for this step's work. `--blur 0` and `--holes 0` ask for none.
std::string option_asking_for(Operation step, const StepOptions& flags) {
  for (const Parameter& parameter : describe(step).parameters) {
    const std::optional<double> value = flags.value_of(parameter);
    if (!value || pipeline::is_shared(parameter)) continue;
    if (parameter.role == Parameter::Role::switches && !parameter.allows(*value)) return "";
    if (parameter.role == Parameter::Role::enables && *value == parameter.initial) continue;
    return std::string(parameter.option);
  }
  return "";
}

// The first option given for a step that the chain does not run, though it could.
std::string option_for_missing_step(const Settings& chain, const StepOptions& flags) {
  for (const Operation step : pipeline::chain_order()) {
    const bool reads_pictures = describe(step).inputs.front() == Kind::picture;
    if (reads_pictures || runs(chain, step) || !can_precede(step, chain.last().operation()))
      continue;
    if (std::string option = option_asking_for(step, flags); !option.empty()) return option;
  }
  return "";
}

bool has_level(const StepOptions& options) {
  return options.given.contains(pipeline::level_option) ||
         options.value_of(describe(Operation::threshold).parameter("adaptive")).value_or(0) != 0;
}

// What the flags say of the source, where --from does not.
std::optional<std::string> source_asked_for(Operation operation, const StepOptions& flags,
                                            const StepOptions& preset) {
  if (!can_precede(Operation::threshold, operation)) return std::nullopt;
  std::string threshold(describe(Operation::threshold).source);
  if (has_level(flags)) return threshold;
  if (!option_asking_for(Operation::canny, flags).empty())
    return std::string(describe(Operation::canny).source);
  if (preset.source && preset.source != ids_source) return std::nullopt;
  const Settings chain = command_settings(operation, overriding(flags, preset));
  if (!runs(chain, Operation::threshold) &&
      (chain.reads_ids() ? !option_for_missing_step(chain, flags).empty()
                         : !option_asking_for(Operation::threshold, flags).empty())) {
    return threshold;
  }
  const bool has_background =
      flags.given.contains("--background") && pipeline::takes_ids(operation);
  return has_background && !chain.reads_ids() ? std::optional(std::string(ids_source))
                                              : std::nullopt;
}

// A step that a number switches on, such as blur, comes at its usual size with its other options.
void switch_on_for_other_options(Operation operation, const StepOptions& flags, StepOptions& all) {
  for (const Operation step : pipeline::chain_order()) {
    for (const Parameter& parameter : describe(step).parameters) {
      if (parameter.role == Parameter::Role::switches &&
          parameter.type != Parameter::Type::choice && !option_asking_for(step, flags).empty() &&
          can_precede(step, operation) && !parameter.allows(all.value_of(parameter).value_or(0))) {
        all.given[std::string(parameter.option)] = parameter.initial;
      }
    }
  }
}

void require_earlier_steps(const Settings& preset, Operation operation) {
  for (const Operation step : running(preset)) {
    if (describe(step).order >= describe(operation).order || can_precede(step, operation)) continue;
    throw ArgumentError(fmt::format("the preset's step {} cannot come before {}", name_of(step),
                                    name_of(operation)));
  }
}

}  // namespace

CommandSteps with_needed_steps(Operation operation, StepOptions flags,
                               const std::optional<Settings>& preset) {
  const bool names_source = flags.source.has_value();
  StepOptions under = preset ? options_of(*preset) : StepOptions{};
  if (preset && !names_source) require_earlier_steps(*preset, operation);
  if (preset && !under.source && pipeline::takes_ids(operation))
    under.source = describe(Operation::threshold).source;
  if (!names_source) flags.source = source_asked_for(operation, flags, under);

  CommandSteps steps{overriding(flags, under)};
  switch_on_for_other_options(operation, flags, steps.options);
  const Settings chain = command_settings(operation, steps.options);
  if (chain.reads_ids()) {
    if (const std::string option = option_for_missing_step(chain, flags); !option.empty()) {
      throw ArgumentError(fmt::format(
          "{} does not work on ids; --from threshold takes all of a mask's ids as one", option));
    }
    if (!steps.options.source) steps.mask_use = io::MaskUse::ids_unless_picture;
  } else if (runs(chain, Operation::threshold) && !has_level(steps.options)) {
    steps.mask_use = io::MaskUse::foreground;
    if (!names_source && can_precede(Operation::threshold, operation))
      steps.merging_option = option_for_missing_step(pipeline::command_settings(operation), flags);
  }
  if (!steps.merging_option.empty() &&
      steps.options.value_of(describe(Operation::boxes).parameter("background")).value_or(0) != 0) {
    throw ArgumentError(
        fmt::format("{} works on all that is above 0, so it takes no --background; "
                    "--invert takes the rest",
                    steps.merging_option));
  }
  return steps;
}

}  // namespace kernelscope::cli

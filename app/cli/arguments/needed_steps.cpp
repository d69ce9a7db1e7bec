#include "app/cli/arguments/needed_steps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernelscope::cli {
namespace {

// The first option given that asks for this step's work. `--blur 0` and `--holes 0` ask for none.
std::string option_asking_for(Operation step, const StepOptions& flags) {
  if (step == Operation::watershed && flags.given.contains(watershed_option))
    return std::string(watershed_option);
  for (const Control& control : controls_of(step)) {
    const std::optional<double> value = flags.value_of(control);
    if (!value || control.role == Control::Role::shared) continue;
    if (switches_off(control, *value)) return "";
    if (control.role == Control::Role::enables && *value == control.initial) continue;
    return std::string(control.option);
  }
  return "";
}

// The first option given for a step that the chain does not run, though it could.
std::string option_for_missing_step(const Settings& chain, const StepOptions& flags) {
  for (const Operation step : chain_order()) {
    const bool reads_pictures = describe(step).inputs.front() == Kind::picture;
    if (reads_pictures || runs(chain, step) || !can_be_in(step, chain.last().operation())) continue;
    if (std::string option = option_asking_for(step, flags); !option.empty()) return option;
  }
  return "";
}

bool has_level(const StepOptions& options) {
  return options.given.contains(level_option) ||
         options.value_of(*presentation_of(Operation::threshold).control("adaptive")).value_or(0) !=
             0;
}

// What the flags say of the source, where --from does not.
std::optional<std::string> source_asked_for(Operation operation, const StepOptions& flags,
                                            const ChainBase& base) {
  if (!can_precede(Operation::threshold, operation)) return std::nullopt;
  std::string threshold(presentation_of(Operation::threshold).source);
  if (has_level(flags)) return threshold;
  if (!option_asking_for(Operation::canny, flags).empty())
    return std::string(presentation_of(Operation::canny).source);
  if (!option_asking_for(Operation::color, flags).empty())
    return std::string(presentation_of(Operation::color).source);
  if (base.preset && (runs(*base.preset, Operation::threshold) ||
                      runs(*base.preset, Operation::canny) || runs(*base.preset, Operation::color)))
    return std::nullopt;
  const Settings chain = command_settings(operation, flags, base);
  const bool has_background = flags.given.contains("--background") && takes_ids(operation);
  // Each mask then decides whether it is cleaned as ids.
  const bool may_clean_foreground =
      runs(chain, Operation::clean) && !base.preset && !has_background;
  if (!runs(chain, Operation::threshold) &&
      (chain.reads_ids() ? may_clean_foreground || !option_for_missing_step(chain, flags).empty()
                         : !option_asking_for(Operation::threshold, flags).empty())) {
    return threshold;
  }
  return has_background && !chain.reads_ids() ? std::optional(std::string(ids_source))
                                              : std::nullopt;
}

// A step that a number switches on, such as blur, comes at its usual size with its other options.
void switch_on_for_other_options(Operation operation, StepOptions& flags, const ChainBase& base) {
  for (const Operation step : chain_order()) {
    if (!can_precede(step, operation) || (base.preset && runs(*base.preset, step))) continue;
    for (const Control& control : controls_of(step)) {
      if (control.role == Control::Role::switches && control.type != Parameter::Type::choice &&
          !option_asking_for(step, flags).empty()) {
        flags.given.emplace(control.option, control.initial);
      }
    }
  }
}

// Such as sobel, whose place a threshold would take.
void require_usable_end(const Settings& preset, Operation operation) {
  const Operation end = preset.last().operation();
  if (runs(preset, operation) || can_precede(end, operation) ||
      presentation_of(end).order >= presentation_of(operation).order) {
    return;
  }
  throw ArgumentError(
      fmt::format("no option puts {} after the preset's step {}; add it to the preset",
                  name_of(operation), name_of(end)));
}

}  // namespace

CommandSteps with_needed_steps(Operation operation, const StepOptions& flags,
                               const ChainBase& base) {
  const bool names_source = flags.source.has_value();
  if (base.preset && !names_source) require_usable_end(*base.preset, operation);
  CommandSteps steps{flags};
  if (!names_source) steps.options.source = source_asked_for(operation, flags, base);
  switch_on_for_other_options(operation, steps.options, base);
  const Settings& chain = steps.chain = command_settings(operation, steps.options, base);
  const bool preset_has_level = base.preset && runs(*base.preset, Operation::threshold);
  if (chain.reads_ids()) {
    if (const std::string option = option_for_missing_step(chain, flags); !option.empty()) {
      throw ArgumentError(fmt::format(
          "{} does not work on ids; --from threshold takes all of a mask's ids as one", option));
    }
    if (!steps.options.source && !base.preset) steps.mask_use = io::MaskUse::ids_unless_picture;
  } else if (runs(chain, Operation::threshold) && !has_level(flags) && !preset_has_level) {
    steps.mask_use = io::MaskUse::foreground;
    if (!names_source && can_precede(Operation::threshold, operation))
      steps.merging_option = option_for_missing_step(command_settings(operation), flags);
    if (!names_source && !base.preset && runs(chain, Operation::clean) && takes_ids(operation)) {
      StepOptions on_ids = flags;
      on_ids.source = ids_source;
      const Settings ids_chain = command_settings(operation, on_ids, base);
      if (option_for_missing_step(ids_chain, flags).empty()) steps.for_ids = ids_chain;
    }
  }
  if (!steps.merging_option.empty() &&
      flags.value_of(*presentation_of(Operation::boxes).control("background")).value_or(0) != 0) {
    throw ArgumentError(
        fmt::format("{} works on all that is above 0, so it takes no --background; "
                    "--invert takes the rest",
                    steps.merging_option));
  }
  return steps;
}

}  // namespace kernelscope::cli

#include "app/pipeline/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace kernelscope::pipeline {
namespace {

int order_of(Operation operation) { return describe(operation).order; }
Kind input_of(Operation operation) { return describe(operation).inputs.front(); }

bool accepts(Operation operation, Kind given) {
  return input_of(operation) == given || (input_of(operation) == Kind::gray && given == Kind::mask);
}

// A step from gray to gray keeps a mask a mask.
Kind output_of(Operation operation, Kind given) {
  const Kind output = describe(operation).output;
  return output == Kind::gray && given == Kind::mask ? given : output;
}

// What the steps for a picture have made of it by that place, and the last of them.
std::pair<Kind, Operation> arriving_at(const Settings& settings, int order) {
  std::pair arriving(Kind::picture, chain_order().front());
  for (const Step& step : settings.steps) {
    if (!step.on || order_of(step.operation()) >= order) continue;
    arriving = {output_of(step.operation(), arriving.first), step.operation()};
  }
  return arriving;
}

void drop_unfed_steps(Settings& settings) {
  for (Step& step : settings.steps) {
    const Operation operation = step.operation();
    step.on = step.on && accepts(operation, arriving_at(settings, order_of(operation)).first);
  }
}

const Parameter* parameter_with(Operation operation, Parameter::Role role) {
  const auto& parameters = describe(operation).parameters;
  const auto found = std::ranges::find(parameters, role, &Parameter::role);
  return found == parameters.end() ? nullptr : &*found;
}

// A user's operation may have had the place of the step that reads pictures, or of a mask's table.
void keep_a_step(Settings& settings) {
  if (std::ranges::none_of(settings.steps, &Step::on)) settings[Operation::gray].on = true;
  if (std::ranges::none_of(settings.steps, &Step::on_for_ids))
    settings[Operation::boxes].on_for_ids = true;
}

Values taken_over(const Values& old, Operation operation) {
  Values values(operation);
  for (const Parameter& parameter : describe(operation).parameters) {
    for (const Parameter& same : describe(old.operation()).parameters) {
      // An edit of the initial value is meant to show.
      if (same.name == parameter.name && same.initial == parameter.initial &&
          parameter.allows(old[same.name])) {
        values.set(parameter.name, old[same.name]);
      }
    }
  }
  return values;
}

// With the flag that the chain sets.
Values told_of_input(Values values, const Settings& settings) {
  if (const Parameter* flag = parameter_with(values.operation(), Parameter::Role::takes_ids)) {
    values.set(flag->name, settings.reads_ids() ? 1 : 0);
  }
  return values;
}

}  // namespace

void Step::forget_choice() {
  const SharedKernel first = is_users(operation()) ? rungs_of(user_kernel).front() : nullptr;
  *this = {.values = values, .on = on, .on_for_ids = on_for_ids, .user_kernel = first};
}

void choose(Settings& settings, const SharedKernel& kernel) {
  const Operation operation = kernel->version.operation;
  const Step* old = users_step(settings);
  if (is_users(operation) && (old == nullptr || old->operation() != operation)) {
    const bool ran = runs_users_operation(settings);
    const Step step{old != nullptr ? taken_over(old->values, operation) : Values(operation)};
    drop_users_step(settings);
    const auto order = [](const Step& each) { return order_of(each.operation()); };
    settings.steps.insert(std::ranges::upper_bound(settings.steps, order(step), {}, order), step);
    if (ran && (!settings.reads_ids() || takes_ids(operation))) switch_on(settings, operation);
  }
  settings[operation].version = kernel->version.name;
  settings[operation].user_kernel = kernel;
}

void drop_users_step(Settings& settings) {
  std::erase_if(settings.steps, [](const Step& step) { return is_users(step.operation()); });
  keep_a_step(settings);
}

const Step* users_step(const Settings& settings) {
  const auto found = std::ranges::find_if(settings.steps, is_users, &Step::operation);
  return found == settings.steps.end() ? nullptr : &*found;
}

bool runs_users_operation(const Settings& settings) {
  return std::ranges::any_of(running(settings), is_users);
}

Settings blank_like(const Settings& settings) {
  Settings blank;
  if (const Step* step = users_step(settings)) choose(blank, rungs_of(step->user_kernel).front());
  return blank;
}

std::span<const Operation> chain_order() {
  static const std::vector<Operation> sorted = [] {
    std::vector<Operation> all(operations().begin(), operations().end());
    std::ranges::stable_sort(all, {}, order_of);
    return all;
  }();
  return sorted;
}

bool can_precede(Operation first, Operation second) {
  const auto reads_it = [&](Operation other) { return accepts(other, describe(first).output); };
  return order_of(first) < order_of(second) && std::ranges::any_of(operations(), reads_it);
}

bool takes_ids(Operation operation) {
  return input_of(operation) == Kind::ids ||
         parameter_with(operation, Parameter::Role::takes_ids) != nullptr;
}

Settings::Settings() {
  for (const Operation operation : chain_order()) {
    steps.push_back(
        {Values(operation), input_of(operation) == Kind::picture, operation == Operation::boxes});
  }
}

Step& Settings::operator[](Operation operation) {
  return steps.at(std::ranges::find(steps, operation, &Step::operation) - steps.begin());
}

const Step& Settings::operator[](Operation operation) const {
  return steps.at(std::ranges::find(steps, operation, &Step::operation) - steps.begin());
}

Step& Settings::last() { return (*this)[running(*this).back()]; }
const Step& Settings::last() const { return (*this)[running(*this).back()]; }

void switch_on(Settings& settings, Operation operation) {
  if (settings.reads_ids() && takes_ids(operation)) {
    for (Step& step : settings.steps) {
      if (order_of(step.operation()) == order_of(operation))
        step.on_for_ids = step.operation() == operation;
    }
    return;
  }
  // Nothing can follow such an operation of a user's.
  for (const Step& step : settings.steps) {
    const Operation each = step.operation();
    if (step.on && describe(each).output == Kind::other && order_of(each) < order_of(operation)) {
      settings[each].on = false;
      keep_a_step(settings);
    }
  }
  const auto [arriving, from] = arriving_at(settings, order_of(operation));
  if (!accepts(operation, arriving)) {
    if (input_of(operation) == Kind::ids) {
      switch_on(settings, Operation::label);
    } else if (input_of(operation) == Kind::mask) {
      switch_on(settings, Operation::threshold);
    } else {
      settings[from].on = false;
    }
  }
  for (Step& step : settings.steps) {
    if (order_of(step.operation()) == order_of(operation)) step.on = step.operation() == operation;
  }
  drop_unfed_steps(settings);
}

void switch_off(Settings& settings, Operation operation) {
  if (settings.reads_ids() && takes_ids(operation)) {
    settings[operation].on_for_ids =
        !is_users(operation) && running(settings) == std::vector{operation};
    keep_a_step(settings);
    return;
  }
  settings[operation].on = false;
  if (order_of(operation) == order_of(Operation::gray) &&
      arriving_at(settings, order_of(operation) + 1).first == Kind::picture) {
    settings[Operation::gray].on = true;
  }
  drop_unfed_steps(settings);
}

std::vector<Operation> running(const Settings& settings) {
  std::vector<Operation> all;
  for (const Step& step : settings.steps) {
    if (settings.reads_ids() ? step.on_for_ids : step.on) all.push_back(step.operation());
  }
  return all;
}

bool runs(const Settings& settings, Operation operation) {
  return std::ranges::count(running(settings), operation) > 0;
}

bool splits(const Settings& settings) {
  return settings.reads_ids() && running(settings).size() > 1;
}

bool is_shared(const Parameter& parameter) {
  return parameter.role == Parameter::Role::shared || parameter.role == Parameter::Role::of_input;
}

void set_value(Settings& settings, Operation operation, const Parameter& parameter, double value) {
  for (Step& step : settings.steps) {
    const auto& own = describe(step.operation()).parameters;
    if (step.operation() == operation ||
        (is_shared(parameter) &&
         std::ranges::count(own, parameter.option, &Parameter::option) > 0)) {
      step.values.set(parameter.name, value);
    }
  }
}

void give_work(Step& step) {
  const Parameter* first = parameter_with(step.operation(), Parameter::Role::enables);
  const auto enables = [&](const Parameter& each) {
    return each.role == Parameter::Role::enables && step.values[each.name] != each.initial;
  };
  if (first != nullptr && std::ranges::none_of(describe(step.operation()).parameters, enables)) {
    step.values.set(first->name, first->words.at(0).value);
  }
}

Settings until(const Settings& settings, Operation last) {
  const bool has_users = std::ranges::any_of(running(settings), [&](Operation each) {
    return is_users(each) && order_of(each) <= order_of(last);
  });
  Settings cut = has_users ? blank_like(settings) : Settings();
  cut.input = settings.input;
  cut.memory = settings.memory;
  for (Step& step : cut.steps) (settings.reads_ids() ? step.on_for_ids : step.on) = false;
  for (const Operation operation : running(settings)) {
    Step& step = cut[operation];
    const Step fresh = std::exchange(step, settings[operation]);
    if (settings.reads_ids()) {
      step.on = fresh.on;
    } else {
      step.on_for_ids = fresh.on_for_ids;
    }
    if (operation == last) break;
  }
  return cut;
}

Kind kind_after(const Settings& settings, Operation operation) {
  return output_of(operation, arriving_at(settings, order_of(operation)).first);
}

std::optional<Operation> edges_step(const Settings& settings) {
  const std::vector<Operation> steps = running(settings);
  return std::ranges::search(steps, std::array{Operation::canny, Operation::label}).empty()
             ? std::nullopt
             : std::optional(Operation::canny);
}

bool is_read(const Settings& settings, Operation operation, const Parameter& parameter) {
  return told_of_input(settings[operation].values, settings).reads(parameter.name) &&
         may_be_read(settings, operation, parameter);
}

bool may_be_read(const Settings& settings, Operation operation, const Parameter& parameter) {
  if (parameter.option.empty()) return false;
  const Parameter* flag = parameter_with(operation, Parameter::Role::takes_ids);
  if (flag != nullptr && parameter.unless == flag->name && settings.reads_ids()) return false;
  const std::vector<Operation> steps = running(settings);
  if (parameter.role == Parameter::Role::of_input) return steps.front() == operation;
  const auto owner = std::ranges::find_if(steps, [&](Operation each) {
    return std::ranges::count(describe(each).parameters, parameter.option, &Parameter::option) > 0;
  });
  return owner != steps.end() && *owner == operation;
}

Values values_read(const Settings& settings, Operation operation) {
  Values values = told_of_input(Values(operation), settings);
  for (const Parameter& parameter : describe(operation).parameters) {
    if (parameter.role == Parameter::Role::shared || is_read(settings, operation, parameter)) {
      values.set(parameter.name, settings[operation].values[parameter.name]);
    }
  }
  return values;
}

std::vector<Step> launched(const Settings& settings) {
  std::vector<Step> steps;
  for (const Operation operation : running(settings)) {
    Step step = settings[operation];
    step.values = values_read(settings, operation);
    const auto absorb = describe(operation).absorb;
    if (absorb != nullptr && !steps.empty() && !steps.back().is_chosen() && !step.user_kernel) {
      if (const auto both = absorb(step.values, steps.back().values)) {
        step.values = *both;
        steps.pop_back();
      }
    }
    steps.push_back(step);
  }
  return steps;
}

AnyView output_shape(const Step& step, const AnyView& input) {
  if (!is_users(step.operation())) return describe(step.operation()).output_shape(input.size);
  return output_shape(*step.user_kernel, input, step.values);
}

bool passes_through(const Settings& settings, Operation operation, const AnyView& input) {
  return input_of(operation) == Kind::picture && input.channels == Channels::gray &&
         operation != settings.last().operation();
}

std::optional<std::uint32_t> background_of(const Settings& settings) {
  if (!settings.reads_ids() || is_users(running(settings).front())) return 0;
  const double id = settings[running(settings).front()].values["background"];
  return id < 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(id));
}

const Version& default_version(Operation operation, Memory memory) {
  return find_version(operation, memory == Memory::device ? "tuned" : "cpu");
}

const Version& version_of(const Settings& settings, Operation operation) {
  const Step& step = settings[operation];
  if (!step.user_kernel) {
    return step.version.empty() ? default_version(operation, settings.memory)
                                : find_version(operation, step.version);
  }
  const Version& version = step.user_kernel->version;
  if (version.operation != operation) {
    throw ArgumentError(fmt::format("{} is a kernel for {}, not for {}",
                                    step.user_kernel->file->path, name_of(version.operation),
                                    name_of(operation)));
  }
  return version;
}

BlockShape block_of(const Settings& settings, Operation operation) {
  return settings[operation].block.value_or(version_of(settings, operation).blocks.preferred);
}

const Version& version_of(const Settings& settings) {
  return version_of(settings, settings.last().operation());
}

BlockShape block_of(const Settings& settings) {
  return block_of(settings, settings.last().operation());
}

void validate(const Settings& settings) {
  for (const Operation operation : running(settings)) {
    const Version& version = version_of(settings, operation);
    if (const auto block = settings[operation].block) validate(version, *block);
  }
}

void validate(const Version& version, BlockShape block) {
  if (version.blocks.accepts(block)) return;
  throw ArgumentError(fmt::format("{} {}: the block shape {}x{} is not accepted; it takes {}",
                                  name_of(version.operation), version.name, block.width,
                                  block.height, version.blocks.describe()));
}

}  // namespace kernelscope::pipeline

#include "app/chain/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace kernelscope {

std::string step_name(StepId id) {
  return id.serial == 0 ? std::string(name_of(id.operation))
                        : fmt::format("{} {}", name_of(id.operation), id.serial + 1);
}

void Step::choose(const SharedKernel& rung) {
  version = rung->version.name;
  user_kernel = rung;
}

void Step::forget_choice() {
  const SharedKernel first = is_users(operation()) ? rungs_of(user_kernel).front() : nullptr;
  *this = {.values = values, .serial = serial, .user_kernel = first, .with = with};
}

std::size_t Settings::place_of(StepId id) const {
  const auto found = std::ranges::find(steps, id, &Step::id);
  if (found == steps.end()) throw Error(fmt::format("the chain has no step {}", step_name(id)));
  return found - steps.begin();
}

Step& Settings::insert(std::size_t place, Step step) {
  step.serial = 0;
  while (runs(*this, step.id())) ++step.serial;
  return *steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(place), std::move(step));
}

std::vector<StepId> step_ids(const Settings& settings) {
  std::vector<StepId> ids(settings.steps.size());
  std::ranges::transform(settings.steps, ids.begin(), &Step::id);
  return ids;
}

bool runs(const Settings& settings, StepId id) {
  return std::ranges::count(settings.steps, id, &Step::id) > 0;
}

bool runs(const Settings& settings, Operation operation) {
  return std::ranges::count(settings.steps, operation, &Step::operation) > 0;
}

bool needs_gray_beside(const Settings& settings) {
  return settings.steps.front().operation() == Operation::color &&
         describe(settings.last().operation()).inputs.back() == Kind::intensity;
}

bool runs_users_operation(const Settings& settings) {
  return std::ranges::any_of(settings.steps, is_users, &Step::operation);
}

bool runs_users_kernel(const Settings& settings) {
  return std::ranges::any_of(settings.steps, [](const Step& step) { return !!step.user_kernel; });
}

Settings until(Settings settings, StepId last) {
  settings.steps.resize(settings.place_of(last) + 1);
  return settings;
}

bool fits(Kind given, Operation reader) {
  return detail::chain::fit_of(given, reader) == detail::chain::Fit::by_meaning;
}

detail::chain::Plan plan_of(const Settings& settings, bool is_deep) {
  std::vector<detail::chain::WantedStep> wanted;
  wanted.reserve(settings.steps.size());
  for (const Step& step : settings.steps)
    wanted.push_back({step.values, step.is_chosen(), !step.user_kernel});
  return plan_chain(wanted, settings.input, detail::chain::Fit::by_meaning, is_deep);
}

Kind kind_after(const Settings& settings, StepId id) {
  return plan_of(settings).steps[settings.place_of(id)].output;
}

Values values_read(const Settings& settings, StepId id) {
  return plan_of(settings).steps[settings.place_of(id)].values;
}

bool is_read(const Settings& settings, StepId id, const Parameter& parameter) {
  return may_be_read(settings, id, parameter) && values_read(settings, id).reads(parameter.name);
}

bool may_be_read(const Settings& settings, StepId id, const Parameter& parameter) {
  if (parameter.is_of_input) return settings.place_of(id) == 0;
  return parameter.unless.empty() || parameter.unless != describe(id.operation).ids_flag ||
         values_read(settings, id).input() != Kind::ids;
}

std::vector<Step> launched(const Settings& settings) {
  const detail::chain::Plan plan = plan_of(settings);
  std::vector<Step> steps;
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    if (!plan.steps[i].is_absorbed)
      steps.emplace_back(settings.steps[i]).values = plan.steps[i].launched;
  }
  return steps;
}

std::vector<StepId> working_steps(const Settings& settings, const AnyView& input) {
  const detail::chain::Plan plan = plan_of(settings, input.sample != Sample::u8);
  std::vector<StepId> steps;
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    if (!plan.steps[i].is_absorbed && !plan.passes_through(i, input))
      steps.push_back(settings.steps[i].id());
  }
  return steps;
}

bool splits(const Settings& settings) {
  return settings.reads_ids() && runs(settings, Operation::label) &&
         describe(settings.last().operation()).output == Kind::table;
}

bool keeps_masks_ids(const Settings& settings) {
  return settings.reads_ids() && !runs(settings, Operation::label);
}

void give_work(Step& step) {
  const Control* first = nullptr;
  for (const Control& each : controls_of(step.operation())) {
    if (each.role != Control::Role::enables) continue;
    if (step.values[each.name] != each.initial) return;
    if (first == nullptr) first = &each;
  }
  if (first != nullptr) step.values.set(first->name, first->words.at(0).value);
}

std::optional<StepId> edges_step(const Settings& settings) {
  const auto edges = std::ranges::adjacent_find(settings.steps, [](const Step& a, const Step& b) {
    return a.operation() == Operation::canny && b.operation() == Operation::label;
  });
  return edges == settings.steps.end() ? std::nullopt : std::optional(edges->id());
}

AnyView output_shape(const Step& step, const AnyView& input) {
  if (!is_users(step.operation())) return step.values.output_shape(input.size, input.sample);
  return output_shape(*step.user_kernel, input, step.values, step.with);
}

Size rated_size(const Step& step, const AnyView& input) {
  const bool may_resize =
      is_users(step.operation()) && !user_kernel::gives_array(step.user_kernel->file->plan);
  return may_resize ? output_shape(step, input).size : input.size;
}

std::optional<std::uint32_t> background_of(const Settings& settings) {
  const Step& first = settings.steps.front();
  if (!settings.reads_ids() || is_users(first.operation())) return 0;
  const double id = first.values["background"];
  return id < 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(id));
}

const Version& default_version(Operation operation, Memory memory) {
  return find_version(operation, memory == Memory::device ? "tuned" : "cpu");
}

const Version& version_of(const Step& step, Memory memory) {
  const Operation operation = step.operation();
  if (!step.user_kernel) {
    return step.version.empty() ? default_version(operation, memory)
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

BlockShape block_of(const Step& step, Memory memory) {
  return step.block.value_or(version_of(step, memory).blocks.preferred);
}

const Version& version_of(const Settings& settings) {
  return version_of(settings.last(), settings.memory);
}

BlockShape block_of(const Settings& settings) { return block_of(settings.last(), settings.memory); }

void validate(const Settings& settings) {
  static_cast<void>(plan_of(settings));
  for (const Step& step : settings.steps) {
    const Version& version = version_of(step, settings.memory);
    if (step.block) validate(version, *step.block);
  }
}

void validate(const Version& version, BlockShape block) {
  if (version.blocks.accepts(block)) return;
  throw ArgumentError(fmt::format("{} {}: the block shape {}x{} is not accepted; it takes {}",
                                  name_of(version.operation), version.name, block.width,
                                  block.height, version.blocks.describe()));
}

}  // namespace kernelscope

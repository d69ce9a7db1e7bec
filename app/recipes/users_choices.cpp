#include "app/recipes/users_choices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/recipes/step_options.hpp"

namespace kernelscope {

void UsersChoices::apply_to(Step& step) const {
  for (const std::string& assignment : assignments) assign(step.values, assignment);
  for (const std::string& input : inputs) {
    const std::size_t equals = input.find('=');
    if (equals == std::string::npos)
      throw ArgumentError(fmt::format("--with takes NAME=FILE, not '{}'", input));
    give_input(step, input.substr(0, equals), input.substr(equals + 1));
  }
}

Step users_step(const SharedKernel& rung) {
  Step step{Values(rung->version.operation)};
  step.choose(rung);
  return step;
}

std::vector<std::string> further_input_names(const Step& step) {
  std::vector<std::string> names;
  if (!step.user_kernel) return names;
  const user_kernel::Plan& plan = step.user_kernel->file->plan;
  for (const int place : user_kernel::further_inputs(plan))
    names.emplace_back(user_kernel::name_of_buffer(plan, place));
  return names;
}

void give_input(Step& step, const std::string& name, const std::string& path) {
  const std::vector<std::string> names = further_input_names(step);
  if (std::ranges::count(names, name) == 0) {
    throw ArgumentError(fmt::format("{} has no input '{}'; it has {}{}", name_of(step.operation()),
                                    name, names.empty() ? "no further one" : "",
                                    fmt::join(names, ", ")));
  }
  step.with[name] = user_kernel::read_further_input(path);
}

void require_inputs(const Settings& settings) {
  for (const Step& step : settings.steps) {
    for (const std::string& name : further_input_names(step)) {
      if (!step.with.contains(name)) {
        throw ArgumentError(fmt::format("{} has a further input; add --with {}=FILE",
                                        name_of(step.operation()), name));
      }
    }
  }
}

}  // namespace kernelscope

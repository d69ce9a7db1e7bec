// A chain's steps by their operations, which is how tests spell them.
#pragma once

#include <vector>

#include "app/recipes/step_options.hpp"
#include "tests/support/content.hpp"

namespace kernelscope {

inline std::vector<Operation> operations_of(const Settings& settings) {
  std::vector<Operation> all;
  all.reserve(settings.steps.size());
  for (const Step& step : settings.steps) all.push_back(step.operation());
  return all;
}

inline Settings chain_of(const std::vector<Values>& steps, Kind input = Kind::picture) {
  Settings settings{.input = input, .steps = {}};
  for (const Values& values : steps) settings.insert(settings.steps.size(), {values});
  return settings;
}

// Up to eight steps that fit, in any order and with small values.
inline Settings random_chain(std::uint32_t seed, Kind input) {
  std::uint32_t draws = 0;
  const auto random = [&](std::size_t count) { return test::scramble(seed, ++draws, 1) % count; };
  Settings chain{.input = input, .steps = {}};
  Kind arriving = input;
  const auto can_follow = [&](Operation operation) { return fits(arriving, operation); };
  for (const std::size_t length = 1 + random(8);
       chain.steps.size() < length && std::ranges::any_of(operations(), can_follow);) {
    const Operation operation = operations()[random(operations().size())];
    if (!can_follow(operation)) continue;
    Step& step = chain.insert(chain.steps.size(), {Values(operation)});
    for (const Control& control : controls_of(operation)) {
      const auto value =
          static_cast<double>(control.role == Control::Role::cuts ? 40 + random(120) : random(9));
      if (control.allows(value) && control.role != Control::Role::ends_range)
        step.values.set(control.name, value);
    }
    arriving = kind_after(chain, step.id());
  }
  return chain;
}

// The command's chain for a user's rung, or for a built-in operation. It cuts at middle gray.
inline Settings chain_for(Operation operation, const SharedKernel& rung = {},
                          const StepOptions& options = {}) {
  Step last{Values(operation)};
  if (operation == Operation::threshold) last.values.set("level", 127);
  if (rung) last.choose(rung);
  return command_settings(operation, options,
                          {.known = {last, {Values(Operation::threshold).set("level", 127)}}});
}

}  // namespace kernelscope

#include "app/viewer/state/levels.hpp"

#include <fmt/core.h>

#include <cmath>

namespace kernelscope::viewer {

LevelSpan span_of(const State& state, StepId step, const Control& control) {
  const Settings chain = state.chain();
  const bool is_deep = state.image && state.image->is_deep() && state.image->spread &&
                       plan_of(chain, true).steps[chain.place_of(step)].reads_deep;
  const double most = !is_deep ? 255 : state.image->picture.scale ? HUGE_VAL : 65535;
  const bool is_value = control.unit == Control::Unit::value;
  const io::Range allowed{is_value && std::isfinite(most) ? 0 : -most, most};
  if (!is_deep) return {allowed, allowed};
  const io::Spread& spread = *state.image->spread;
  const double width = spread.shown().high - spread.shown().low;
  const io::Range values = spread.all.low < spread.all.high ? spread.all : spread.shown();
  return {is_value ? values : io::Range{-width, width}, allowed, !spread.is_real, true};
}

void fit_levels_to_picture(State& state) {
  for (const StepId id : state.running()) {
    Values& values = state.chains[id].values;
    for (const Control& control : controls_of(id.operation)) {
      const double value = values[control.name];
      if (control.unit == Control::Unit::own || is_word(value)) continue;
      const auto [low, high] = span_of(state, id, control).allowed;
      if (value >= low && value <= high) continue;
      values.set(control.name,
                 control.word_for(no_number) != nullptr ? no_number : control.initial);
      say(state, {fmt::format("The {} of {} does not suit this picture's depth, and starts afresh",
                              control.name, value)});
    }
  }
}

void leave_shallow_versions(State& state) {
  const Settings chain = state.chain();
  for (const Step& step : chain.steps) {
    const Version& version = version_of(step, chain.memory);
    if (!is_too_shallow(version, chain, step.id(), *state.image->pixels)) continue;
    state.chains[step.id()].forget_choice();
    say(state, {fmt::format("`{}` takes only 8 bits, so {} runs its default version", version.name,
                            step_name(step.id()))});
  }
}

}  // namespace kernelscope::viewer

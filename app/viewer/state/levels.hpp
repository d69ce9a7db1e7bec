// The values that a step's levels can take on the open picture.
#pragma once

#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

struct LevelSpan {
  io::Range slider;
  io::Range allowed;  // by the type of what the step reads
  bool is_whole = true;
  bool is_deep = false;
};

// For a running step's control whose unit is not its own.
LevelSpan span_of(const State& state, StepId step, const Control& control);

// A value that the picture's type does not allow was chosen for another picture, and starts afresh.
void fit_levels_to_picture(State& state);

// Each step whose chosen version takes only 8 bits, and would get more, goes back to its default.
void leave_shallow_versions(State& state);

}  // namespace kernelscope::viewer

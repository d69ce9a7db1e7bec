// Which kernel and which request of a trace are on show.
#pragma once

#include "app/trace/trace.hpp"
#include "app/viewer/ui.hpp"

namespace kernelscope::viewer {

// Both are null while there is no trace on show.
const trace::KernelTrace* traced_kernel(const Ui& ui);
// Null too while the warp's requests are shown all at once.
const trace::Request* traced_request(const Ui& ui);

// Round the ends, where all of them are shown.
void step_request(const Ui& ui, int step);

// In the Source panel, if that is open.
void go_to_line(State& state, const trace::Line& line);
// Opens that panel too.
void show_line(State& state, const trace::Line& line);

// The kernel whose verdict is told: the chosen one, or else the longest. The trace may be closed.
const trace::KernelTrace* judged_kernel(const Ui& ui);

}  // namespace kernelscope::viewer

#include "app/viewer/source/trace_choice.hpp"

#include <algorithm>

namespace kernelscope::viewer {
namespace {

const trace::KernelTrace* chosen_or(const trace::KernelTrace& otherwise, const trace::Trace& trace,
                                    const State& state) {
  const auto chosen = std::ranges::find(trace.kernels, state.trace.stage,
                                        [](const auto& kernel) { return kernel.launch.stage; });
  return chosen != trace.kernels.end() ? &*chosen : &otherwise;
}

}  // namespace

const trace::KernelTrace* traced_kernel(const Ui& ui) {
  const trace::Trace* trace = ui.trace();
  if (trace == nullptr) return nullptr;
  return ui.state.trace.pixel ? chosen_or(trace->main_kernel(), *trace, ui.state)
                              : judged_kernel(ui);
}

const trace::KernelTrace* judged_kernel(const Ui& ui) {
  const trace::Trace* trace = ui.traced() != nullptr ? ui.traced()->trace.get() : nullptr;
  return trace != nullptr ? chosen_or(trace->longest_kernel(), *trace, ui.state) : nullptr;
}

const trace::Request* traced_request(const Ui& ui) {
  const trace::KernelTrace* kernel = traced_kernel(ui);
  const std::size_t number = ui.state.trace.request;
  if (kernel == nullptr || number == 0 || number > kernel->requests.size()) return nullptr;
  return &kernel->requests[number - 1];
}

void step_request(const Ui& ui, int step) {
  const trace::KernelTrace& kernel = *traced_kernel(ui);
  const std::size_t stops = kernel.requests.size() + 1;
  std::size_t& number = ui.state.trace.request;
  number = ((number < stops ? number : 0) + stops + step) % stops;
  if (const trace::Request* request = traced_request(ui))
    go_to_line(ui.state, trace::own_line(kernel.probed->sites.at(request->site).places.front()));
}

void go_to_line(State& state, const trace::Line& line) {
  state.code.file = line.file;
  state.code.line = line.number;
  state.code.scroll_source = state.code.scroll_assembly = true;
}

void show_line(State& state, const trace::Line& line) {
  state.display.source = true;
  go_to_line(state, line);
}

}  // namespace kernelscope::viewer

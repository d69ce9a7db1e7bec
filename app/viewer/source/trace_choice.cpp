#include "app/viewer/source/trace_choice.hpp"

#include <algorithm>

namespace kernelscope::viewer {

const trace::KernelTrace* traced_kernel(const Ui& ui) {
  const trace::Trace* trace = ui.trace();
  if (trace == nullptr) return nullptr;
  const auto chosen = std::ranges::find(trace->kernels, ui.state.trace.stage,
                                        [](const auto& kernel) { return kernel.launch.stage; });
  return chosen != trace->kernels.end() ? &*chosen : &trace->main_kernel();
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

}  // namespace kernelscope::viewer

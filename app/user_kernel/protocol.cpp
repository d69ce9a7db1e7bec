#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {
namespace {

// Gives `pass` each of a report's values, which either end lists in the same order.
template <class Report, class Pass, class PassSize>
void each_value(Report& report, const Pass& pass, const PassSize& pass_size) {
  pass(report.timing, report.launched, report.figures, report.boxes, report.probed,
       report.recording.surfaces);
  pass_size(report.recording.kernels);
  for (auto& kernel : report.recording.kernels) {
    pass(kernel.launch.grid, kernel.launches, kernel.stride, kernel.counters, kernel.l1_bytes,
         kernel.busiest_atomics, kernel.heat.cells, kernel.heat.costs, kernel.timeline.figures,
         kernel.timeline.spans, kernel.followed, kernel.requests);
  }
  pass_size(report.watched);
  for (auto& kernel : report.watched) pass(kernel.launch.grid, kernel.coverage, kernel.hazards);
}

}  // namespace

SharedRegions::SharedRegions(const Schedule& schedule) {
  const Plan& plan = schedule.plan();
  for (int place = 0; place < plan.buffers.count; ++place) {
    if (!is_input(plan.buffers[place]) && &plan.buffers[place] != output_of(plan)) continue;
    offsets[place] = total_bytes;
    total_bytes += aligned_pitch(schedule.region(place).bytes());
  }
}

void send_probed(const Channel& to, const std::vector<trace::ProbedCode>& codes) {
  to.send(codes.size());
  for (const auto& [probes, symbol, ptx, sites, cubin] : codes)
    to.send(probes, symbol, ptx, sites, cubin);
}

std::vector<trace::ProbedCode> receive_probed(const Channel& from) {
  std::vector<trace::ProbedCode> codes(from.receive<std::size_t>());
  for (auto& [probes, symbol, ptx, sites, cubin] : codes)
    from.receive_into(probes, symbol, ptx, sites, cubin);
  return codes;
}

void send_report(const Channel& to, const RunReport& report) {
  each_value(
      report, [&](const auto&... values) { to.send(values...); },
      [&](const auto& list) { to.send(list.size()); });
}

RunReport receive_report(const Channel& from) {
  RunReport report;
  each_value(
      report, [&](auto&... values) { from.receive_into(values...); },
      [&](auto& list) { list.resize(from.receive<std::size_t>()); });
  return report;
}

}  // namespace kernelscope::user_kernel

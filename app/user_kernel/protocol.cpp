#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {

void send_probed(const Channel& to, const std::vector<trace::ProbedCode>& codes) {
  to.send(codes.size());
  for (const auto& [symbol, ptx, sites] : codes) to.send(symbol, ptx, sites);
}

std::vector<trace::ProbedCode> receive_probed(const Channel& from) {
  std::vector<trace::ProbedCode> codes(from.receive<std::size_t>());
  for (auto& [symbol, ptx, sites] : codes) from.receive_into(symbol, ptx, sites);
  return codes;
}

void send_report(const Channel& to, const RunReport& report) {
  const auto& [kernels, surfaces] = report.recording;
  to.send(report.timing, report.launched, report.figures, report.boxes, report.recorded, surfaces);
  for (const trace::KernelRecord& kernel : kernels) {
    to.send(kernel.launch.grid, kernel.launches, kernel.stride, kernel.counters, kernel.heat.cells,
            kernel.heat.costs, kernel.followed, kernel.requests);
  }
}

RunReport receive_report(const Channel& from) {
  RunReport report;
  auto& [kernels, surfaces] = report.recording;
  from.receive_into(report.timing, report.launched, report.figures, report.boxes, report.recorded,
                    surfaces);
  kernels.resize(report.recorded.size());
  for (trace::KernelRecord& kernel : kernels) {
    from.receive_into(kernel.launch.grid, kernel.launches, kernel.stride, kernel.counters,
                      kernel.heat.cells, kernel.heat.costs, kernel.followed, kernel.requests);
  }
  return report;
}

}  // namespace kernelscope::user_kernel

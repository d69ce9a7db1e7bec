#include "app/trace/races/watch.hpp"

#include <algorithm>

#include "app/trace/heat.hpp"

namespace kernelscope::trace {
namespace {

constexpr std::uint32_t log_capacity = 1 << 20;

// Logs one block in `stride` of each launch, and returns how many events they had.
Count log_events(ProbedKernels& probed, const Runnable& version, WatchedKernel& kernel,
                 EventControl control) {
  ProbeMemory memory(probed.stream());
  control.count = memory.zeros<Count>(1);
  Coverage& coverage = kernel.coverage = {};
  probed.run(version, [&](const Launch& launch, void** arguments) {
    if (!is_same_kernel(launch, kernel.launch)) return false;
    const Count blocks = blocks_in(launch.grid);
    control.first_block = coverage.blocks;
    coverage.blocks += blocks;
    coverage.watched += (blocks + control.stride - 2) / control.stride + 1;
    probed.tell(launch.kernel, Probes::events, control);
    probed.launch(launch, Probes::events, arguments);
    return true;
  });
  return memory.fetch<Count>(control.count, 1).front();
}

// A few blocks show how many will fit in the log.
std::vector<SharedEvent> log_of(ProbedKernels& probed, const Runnable& version,
                                WatchedKernel& kernel) {
  constexpr Count few = 8;
  ProbeMemory memory(probed.stream());
  const Grid& grid = kernel.launch.grid;
  EventControl control{};
  control.events = memory.zeros<SharedEvent>(log_capacity + 1);
  control.capacity = log_capacity;
  control.stride = stride_for(grid, blocks_in(grid) / few);
  Count events = log_events(probed, version, kernel, control);
  // A quarter of the log is left for blocks that are busier than these.
  const Count in_all =
      events * kernel.coverage.blocks / std::max<Count>(kernel.coverage.watched, 1);
  const Count stride = stride_for(grid, in_all / (Count{log_capacity} / 4 * 3) + 1);
  if (stride != control.stride) {
    control.stride = stride;
    events = log_events(probed, version, kernel, control);
  }
  kernel.coverage.is_cut_short = events > log_capacity;
  return memory.fetch<SharedEvent>(control.events, std::min<Count>(events, log_capacity));
}

// From the first byte that the log shows to the last.
EventControl poison_for(const std::vector<SharedEvent>& log, std::uint8_t poison) {
  EventControl control{};
  control.poison = poison;
  control.poison_begin = UINT32_MAX;
  for (const SharedEvent& event : log) {
    if (event.bytes == 0) continue;
    control.poison_begin = std::min(control.poison_begin, event.address);
    control.poison_end = std::max(control.poison_end, event.address + event.bytes);
  }
  return control;
}

}  // namespace

std::vector<WatchedKernel> watch_shared(ProbedKernels& probed, const Runnable& version,
                                        const std::function<bool(const void* kernel)>& is_watched,
                                        std::uint8_t poison) {
  std::vector<WatchedKernel> kernels;
  std::map<const void*, EventControl> poisoned;
  for (const Launch& launch : probed.first_launches(version)) {
    if (!is_watched(launch.kernel)) continue;
    WatchedKernel& kernel = kernels.emplace_back(WatchedKernel{launch});
    const std::vector<SharedEvent> log = log_of(probed, version, kernel);
    kernel.hazards = find_hazards(log);
    if (std::ranges::count(kernel.hazards, Hazard::Kind::unwritten, &Hazard::kind) > 0)
      poisoned[launch.kernel] = poison_for(log, poison);
  }
  if (poisoned.empty()) return kernels;
  for (const auto& [kernel, control] : poisoned) probed.tell(kernel, Probes::events, control);
  probed.run(version, [&](const Launch& launch, void** arguments) {
    if (poisoned.contains(launch.kernel)) probed.launch(launch, Probes::events, arguments);
    return poisoned.contains(launch.kernel);
  });
  return kernels;
}

}  // namespace kernelscope::trace

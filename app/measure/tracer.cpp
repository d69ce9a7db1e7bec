#include "app/measure/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <set>
#include <utility>

#include "app/base/failure.hpp"
#include "app/code/assembly/symbols.hpp"
#include "app/code/assembly/tools.hpp"
#include "app/code/driver/module.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope {

using trace::Probes;

// The driver can compile it too, but it holds up every other thread's CUDA calls as it does.
const std::shared_ptr<const trace::Probed>& Tracer::Kernel::with(Probes probes) {
  std::shared_ptr<const trace::Probed>& kept = probed.at(static_cast<std::size_t>(probes));
  if (kept) return kept;
  trace::Probed made = instrument(unit.ptx, symbol, probes, unit.name_file, registers);
  if (probes != Probes::events || !made.sites.empty())
    failure_of([&] { made.code.cubin = assembly::assemble(made.code.ptx, gpu, {}); });
  return kept = std::make_shared<const trace::Probed>(std::move(made));
}

// Without it there is still a trace, though no verdict.
void Tracer::Kernel::disassemble() {
  if (sass) return;
  sass_failure = failure_of([&] {
    const std::string cubin =
        unit.cubin.empty() ? assembly::assemble(unit.ptx, gpu, {}) : unit.cubin;
    sass = parse_sass(assembly::disassemble(cubin, {}, symbol),
                      assembly::parse_ptx(unit.ptx, unit.name_file))
               .at(0);
    unit.cubin = {};
  });
}

Tracer::Tracer(Chain& chain, Stopwatch& stopwatch)
    : chain_(chain),
      stopwatch_(stopwatch),
      probed_(chain.stream(), [this](const void* kernel, Probes probes) {
        return built_in_.at(kernel).with(probes)->code;
      }) {}

Tracer::Kernel Tracer::find_kernel(const CodeWanted& code, const std::string& symbol,
                                   int registers) {
  const int gpu = current_device().architecture;
  for (CodeUnit& unit : units_of(code, gpu)) {
    unit.ptx = assembly::only_kernel(unit.ptx, symbol);
    if (!unit.ptx.empty()) return {symbol, std::move(unit), gpu, registers};
  }
  throw Error(fmt::format("its files hold no PTX for the kernel {}", symbol));
}

std::vector<Tracer::Kernel*> Tracer::kernels_of(const SharedKernel& rung) {
  if (!users_file_ || users_file_->file != rung->file) users_.clear();
  users_file_ = rung;
  std::vector<Kernel*> kernels;
  for (const int place : user_kernel::kernels_of(rung->file->plan, rung->rung)) {
    const user_kernel::Entry& entry = rung->file->entries.at(place);
    if (!users_.contains(entry.name))
      users_.emplace(entry.name, find_kernel({.kernel = rung}, entry.symbol, entry.registers));
    kernels.push_back(&users_.at(entry.name));
  }
  return kernels;
}

void Tracer::compile(const Settings& settings, const std::vector<Launch>& launches,
                     std::initializer_list<Probes> kinds) {
  const SharedKernel& rung = settings.last().user_kernel;
  std::set<Kernel*> kernels;
  if (rung) std::ranges::copy(kernels_of(rung), std::inserter(kernels, kernels.end()));
  for (const Launch& launch : launches) {
    if (!built_in_.contains(launch.kernel)) {
      KernelLog log;
      log.after(launch, nullptr);
      built_in_.emplace(launch.kernel, find_kernel({.built_in = &chain_.version()},
                                                   driver::symbol_of(launch.kernel),
                                                   log.kernels().front().facts.registers));
    }
    kernels.insert(&built_in_.at(launch.kernel));
  }
  // Each runs a tool of its own.
  std::vector<std::future<void>> tasks;
  for (Kernel* kernel : kernels) {
    for (const Probes probes : kinds) {
      tasks.push_back(std::async(std::launch::async, [=] { kernel->with(probes); }));
      if (probes == Probes::counts)
        tasks.push_back(std::async(std::launch::async, &Kernel::disassemble, kernel));
    }
  }
  for (std::future<void>& task : tasks) task.get();
}

trace::Trace Tracer::trace(const Settings& settings, std::optional<trace::Pixel> pixel,
                           const trace::Runnable& version) {
  const SharedKernel& rung = settings.last().user_kernel;
  trace::Recording recording;
  if (rung) {
    user_kernel::Tracing tracing{.pixel = pixel};
    for (Kernel* kernel : kernels_of(rung)) {
      for (const Probes probes : {Probes::counts, Probes::clocks})
        tracing.code.push_back(kernel->with(probes)->code);
    }
    recording = chain_.trace_user_kernel(tracing).recording;
  } else {
    recording = record(probed_, stopwatch_, version, chain_.surfaces(), pixel);
  }
  trace::Trace trace{chain_.rated_size(), pixel, {}, std::move(recording.surfaces)};
  trace.input = chain_.input().size;
  for (trace::KernelRecord& record : recording.kernels) {
    Kernel& kernel = rung ? users_.at(record.launch.stage) : built_in_.at(record.launch.kernel);
    trace.kernels.push_back({std::move(record), kernel.with(Probes::counts)});
  }
  if (trace.kernels.empty()) throw Error("it launches no kernel on this image");
  return trace;
}

void Tracer::judge(trace::Trace& trace, const Measurement& measured,
                   const trace::Rates& rates) const {
  trace.time_us = measured.timing.median_us;
  trace.launch_us = rates.launch_us;
  for (trace::KernelTrace& traced : trace.kernels) {
    const Launch& launch = traced.launch;
    const Kernel& kernel =
        launch.kernel == nullptr ? users_.at(launch.stage) : built_in_.at(launch.kernel);
    const auto report = std::ranges::find(measured.kernels, launch.stage, &KernelReport::stage);
    if (report == measured.kernels.end()) throw Error("its kernels differ from run to run");
    traced.report = *report;
    // A version that repeats until nothing changes may need other turns with probes in it.
    traced.report.total_us *= 1.0 * traced.launches / report->launches;
    if (trace.kernels.size() == 1 && traced.launches == 1)
      traced.report.total_us = std::min(report->total_us, trace.time_us);
    traced.verdict = kernel.sass
                         ? trace::judge(trace, traced, demands_of(traced, *kernel.sass, rates))
                         : trace::Verdict{.failure = kernel.sass_failure};
  }
}

trace::SharedCheck Tracer::check_shared(const SharedKernel& rung, std::uint8_t poison) {
  trace::SharedCheck check;
  user_kernel::Tracing tracing{.poison = poison};
  for (Kernel* kernel : kernels_of(rung)) {
    const trace::Probed& probed = *kernel->with(Probes::events);
    if (probed.sites.empty()) continue;
    if (probed.unfollowed.empty()) {
      tracing.code.push_back(probed.code);
    } else {
      check.caveats.push_back(fmt::format("{} could not be checked for races, as it uses {}",
                                          assembly::short_name(kernel->symbol), probed.unfollowed));
    }
  }
  if (tracing.code.empty()) return check;
  for (const trace::WatchedKernel& kernel : chain_.trace_user_kernel(tracing).watched)
    check.add(kernel, *users_.at(kernel.launch.stage).with(Probes::events));
  return check;
}

}  // namespace kernelscope

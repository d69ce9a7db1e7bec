#include "app/measure/tracer.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/code/driver/module.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope {

Tracer::Tracer(Chain& chain)
    : chain_(chain), recorder_(chain.stream(), [this](const void* kernel) {
        SharedProbed& probed = built_in_[kernel];
        probed = probe({.built_in = &chain_.version()}, driver::symbol_of(kernel));
        return trace::code_of(*probed);
      }) {}

Tracer::SharedProbed Tracer::probe(const CodeWanted& code, const std::string& symbol) {
  if (code != unpacked_) units_ = units_of(code, current_device().architecture);
  unpacked_ = code;
  for (const CodeUnit& unit : units_) {
    trace::Probed probed = trace::instrument(unit.ptx, symbol, unit.name_file);
    if (!probed.ptx.empty()) return std::make_shared<const trace::Probed>(std::move(probed));
  }
  throw Error(fmt::format("its files hold no PTX for the kernel {}", symbol));
}

trace::Trace Tracer::trace(const Settings& settings, std::optional<trace::Pixel> pixel,
                           const trace::Recorder::Run& run) {
  const auto& own = settings.last().user_kernel;
  trace::Recording recording;
  if (own) {
    if (own != user_kernel_) users_.clear();
    user_kernel_ = own;
    user_kernel::Tracing tracing{{}, pixel};
    for (const int place : user_kernel::kernels_of(own->file->plan, own->rung)) {
      const user_kernel::Entry& entry = own->file->entries.at(place);
      SharedProbed& probed = users_[entry.name];
      if (!probed) probed = probe({.kernel = own}, entry.symbol);
      tracing.code.push_back(trace::code_of(*probed));
    }
    recording = chain_.trace_user_kernel(tracing);
  } else {
    run(nullptr);
    chain_.fit_table();
    recording = recorder_.record(run, chain_.surfaces(), pixel);
  }
  trace::Trace trace{chain_.input().size, pixel, {}, std::move(recording.surfaces)};
  for (trace::KernelRecord& kernel : recording.kernels) {
    SharedProbed probed = own ? users_.at(kernel.launch.stage) : built_in_.at(kernel.launch.kernel);
    trace.kernels.push_back({std::move(kernel), std::move(probed)});
  }
  if (trace.kernels.empty()) throw Error("it launches no kernel on this image");
  return trace;
}

}  // namespace kernelscope

#include "app/user_kernel/child/executor.hpp"

#include <algorithm>

#include "app/user_kernel/child/time_limit.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::user_kernel {

// A rung's own work, which an observer may time or replace.
class Executor::ObservedSink : public StreamSink {
 public:
  ObservedSink(Executor& owner, LaunchObserver* observer)
      : StreamSink(*owner.code_, *owner.schedule_, owner.buffers_.addresses(), owner.stream_.get()),
        owner_(owner),
        observer_(observer) {}

  void launch(int kernel, const Grid& grid, void** arguments) override {
    const Loaded& loaded = owner_.kernels_[kernel];
    const driver::Function& function = owner_.code_->functions[kernel];
    if (owner_.is_first_run_) {
      if (const std::string why = function.fit(grid); !why.empty()) throw DoesNotFit(why);
      std::vector<Launched>& launched = owner_.launched_;
      auto noted = std::ranges::find(launched, kernel, &Launched::kernel);
      if (noted == launched.end()) noted = launched.insert(noted, {kernel, grid, {}});
      ++noted->launches;
    }
    // The probes tell kernels apart by this address. The stopwatch would ask CUDA about it.
    const Launch told{loaded.symbol, owner_.is_recording_ ? &loaded : nullptr, grid};
    const Stream stream = owner_.stream_.get();
    if (observer_ != nullptr) observer_->before(told, stream);
    if (observer_ == nullptr || !observer_->replace(told, arguments, stream))
      function.launch(grid, arguments, stream);
    if (observer_ != nullptr) observer_->after(told, stream);
  }

  void copy(int buffer, int constant) override {
    StreamSink::copy(buffer, constant);
    if (owner_.is_recording_) owner_.share_constants();
  }

  void* job(int pass) override {
    if (auto* canny = std::get_if<ks::Canny>(&*owner_.job_)) canny->pass = pass;
    return std::visit([](auto& held) -> void* { return &held; }, *owner_.job_);
  }

 private:
  Executor& owner_;
  LaunchObserver* observer_;
};

Executor::Executor()
    : stream_(make_stream()),
      stopwatch_(stream_.get()),
      buffers_(stream_.get()),
      multiprocessors_(current_device().multiprocessors) {}

void Executor::load(std::string code, const Symbols& symbols) {
  if (code_ && code_->module.code() == code && code_->symbols == symbols) return;
  probed_.reset();
  kernels_.clear();
  code_.emplace(std::move(code), symbols);
  for (const std::string& symbol : symbols.kernels) kernels_.push_back({symbol});
}

RunReport Executor::run(const RunRequest& request, SharedMemory& memory,
                        const std::vector<trace::ProbedCode>& probed) {
  request_ = request;
  request_.inputs.multiprocessors = multiprocessors_;
  is_recording_ = false;
  job_.reset();
  table_.reset();
  const Plan& plan = request_.plan;
  const SharedRegions regions(schedule_.emplace(plan, request_.inputs));
  std::byte* const shared = memory.map(regions.total_bytes);
  buffers_.allocate(plan, *schedule_);
  for (const auto& [place, offset] : regions.offsets) {
    if (is_input(plan.buffers[place])) buffers_.upload(place, shared + offset);
  }
  set_time_limit(request_.time_limit);
  buffers_.reset(true);
  StreamSink unobserved(*code_, *schedule_, buffers_.addresses(), stream_.get());
  schedule_->set_up(unobserved);
  synchronise(stream_.get());

  const auto* output = output_of(plan);
  Measurement measured = output != nullptr ? run_first() : run_until_boxes_fit();
  RunReport report;
  if (request.is_traced) run_probed(probed, report);
  if (std::optional<Method> method = request.method) {
    method->with_kernels &= !is_one_kernel();
    set_time_limit(2 * (method->budget + 2 * request.time_limit));
    measured = measure(*method);
  }
  report.timing = measured.timing;
  report.launched = with_times(measured);

  if (output != nullptr) {
    const int place = buffers_.place_of(*output);
    buffers_.download(place, shared + regions.offsets.at(place));
  } else {
    report.boxes = table_->download().value_or(std::vector<Box>());
  }
  report.figures.resize(ks::internal::most_figures);
  if (const auto* figures = buffer_for(plan, Use::figures)) {
    const int place = buffers_.place_of(*figures);
    report.figures.resize(buffers_.region(place).bytes() / sizeof(std::uint32_t));
    buffers_.download(place, report.figures.data());
  }
  buffers_.check_guards();
  return report;
}

Measurement Executor::run_first() {
  if (request_.plan.arguments.count > 0 &&
      request_.plan.arguments[0].as == ks::internal::Passed::job) {
    job_ = job_of(request_, buffers_, table_ ? table_->view() : ks::internal::Table{});
  }
  launched_.clear();
  is_first_run_ = true;
  set_time_limit(request_.time_limit);
  Measurement measured = measure(plain_run);
  set_time_limit(generous_limit);
  is_first_run_ = false;
  return measured;
}

Measurement Executor::run_until_boxes_fit() {
  for (std::uint32_t size = 1024;; size *= 4) {
    table_.emplace(size, stream_.get());
    Measurement measured = run_first();
    if (table_->download()) return measured;
    if (size == 1U << 30 || size / 4 > request_.inputs.input.pixels() + 1024) {
      throw KernelError("it asked for the bounds of more ids than the mask has pixels");
    }
  }
}

Measurement Executor::measure(Method method) {
  method.synchronises |= waits_for_flag(request_.plan, request_.inputs.rung);
  return stopwatch_.measure(
      Memory::device, [this](LaunchObserver* observer) { enqueue(observer); }, method,
      [this] { buffers_.reset(); });
}

void Executor::run_probed(const std::vector<trace::ProbedCode>& codes, RunReport& report) {
  const auto loaded = [](const void* kernel) { return static_cast<const Loaded*>(kernel); };
  for (const trace::ProbedCode& code : codes)
    std::ranges::find(kernels_, code.symbol, &Loaded::symbol)->probed[code.probes] = code;
  if (!probed_) {
    probed_.emplace(stream_.get(), [=](const void* kernel, trace::Probes probes) {
      return loaded(kernel)->probed.at(probes);
    });
  }
  share_constants();
  const trace::Runnable rung{[this](LaunchObserver* observer) { enqueue(observer); },
                             [this] { buffers_.reset(); },
                             waits_for_flag(request_.plan, request_.inputs.rung)};
  const auto note = [&](const Launch& launch) {
    report.probed.push_back(static_cast<int>(loaded(launch.kernel) - kernels_.data()));
  };
  is_recording_ = true;
  if (request_.poison) {
    const auto is_watched = [&](const void* kernel) {
      return loaded(kernel)->probed.contains(trace::Probes::events);
    };
    report.watched = watch_shared(*probed_, rung, is_watched, *request_.poison);
  } else {
    report.recording = record(*probed_, stopwatch_, rung, buffers_.surfaces(request_.inputs.input),
                              request_.pixel);
  }
  is_recording_ = false;
  for (const trace::WatchedKernel& kernel : report.watched) note(kernel.launch);
  for (const trace::KernelRecord& kernel : report.recording.kernels) note(kernel.launch);
}

// A probed kernel is in a module of its own, with its own copy of each __constant__ array.
void Executor::share_constants() {
  for (std::size_t place = 0; place < code_->constants.size(); ++place) {
    for (const Loaded& kernel : kernels_) {
      for (const auto& [probes, code] : kernel.probed) {
        void* const copy = probed_->load(&kernel, probes)
                               .module->variable(code_->symbols.constants[place].c_str());
        if (copy == nullptr) continue;
        check_cuda(cudaMemcpyAsync(copy, code_->constants[place],
                                   request_.plan.constant_bytes[static_cast<int>(place)],
                                   cudaMemcpyDeviceToDevice, stream_.get()),
                   "filling a __constant__ array");
      }
    }
  }
}

void Executor::enqueue(LaunchObserver* observer) {
  if (table_) table_->enqueue_clear();
  ObservedSink sink(*this, observer);
  schedule_->run(sink);
}

// It then has the time of the whole.
bool Executor::is_one_kernel() const {
  const auto takes_time = [](const Directive& directive) {
    return !directive.is_setup && (directive.verb == Verb::zero || directive.verb == Verb::copy);
  };
  return launched_.size() == 1 &&
         std::ranges::none_of(directives_of(request_.plan, request_.inputs.rung), takes_time);
}

std::vector<Launched> Executor::with_times(const Measurement& measured) const {
  std::vector<Launched> all = launched_;
  for (Launched& each : all) {
    const Loaded& kernel = kernels_[each.kernel];
    each.facts = code_->functions[each.kernel].facts(each.grid);
    const auto timed = std::ranges::find(measured.kernels, kernel.symbol, &KernelReport::stage);
    if (timed != measured.kernels.end()) each.total_us = timed->total_us;
  }
  if (is_one_kernel()) all.front().total_us = measured.timing.median_us;
  // As with a built-in version, kernels that were not timed are not reported.
  if (!is_one_kernel() && measured.kernels.empty()) all.clear();
  return all;
}

}  // namespace kernelscope::user_kernel

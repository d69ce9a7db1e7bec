#include "app/live/previewer.hpp"

#include <driver_types.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/live/kept_table.hpp"

namespace kernelscope::live {
namespace {

using namespace std::chrono_literals;

// A run may finish although newer settings wait, or a slow version would show nothing in a drag.
constexpr auto grace = 100ms;
// Timing each kernel takes further runs, so in a drag or a video it is done only this often.
constexpr auto between_kernel_timings = 200ms;
constexpr std::size_t history_length = 200;

double microseconds_since(Clock::time_point start) {
  return 1e6 * Seconds(Clock::now() - start).count();
}

// Whether an inspector sees the same with both.
bool differ_only_in_cuts(const Values& a, const Values& b) {
  return std::ranges::all_of(controls_of(a.operation()), [&](const Control& control) {
    return control.role == Control::Role::cuts || a[control.name] == b[control.name];
  });
}

void remember(std::vector<double>& history, double value) {
  if (history.size() == history_length) history.erase(history.begin());
  history.push_back(value);
}

}  // namespace

void Previewer::release() {
  bench_.chain.release();
  last_.reset();
  upload_.reset();
  uploaded_from_.reset();
  uploads_.trim();
  cells_.trim();
  others_.trim();
  outputs_.clear();
}

std::shared_ptr<const Snapshot> Previewer::run(const Request& request,
                                               const std::stop_token& stop) {
  const auto start = Clock::now();
  auto snapshot = std::make_shared<Snapshot>(Snapshot{request, place_input(request)});
  bench_.load(snapshot->input, *request.image);

  const bool with_kernels = !has_timings_of(request) || start >= kernels_due_ ||
                            block_of(timings_->settings) != block_of(request.settings);
  if (with_kernels) kernels_due_ = start + between_kernel_timings;
  Trial trial{request.settings};
  const bool finished = bench_.meter.preview(
      trial, {.method = {.with_kernels = with_kernels},
              .cancelled = [&] { return stop.stop_requested() && Clock::now() - start > grace; }});
  if (trial.trouble == Trouble::too_slow) {
    throw Error(fmt::format("{}: {}; try a later version", trial.version().name, trial.failure));
  }
  if (trial.lacked_gpu_memory) throw GpuError(trial.failure, cudaErrorMemoryAllocation);
  if (trial.trouble != Trouble::none) throw Error(trial.failure);
  if (!finished) return nullptr;
  snapshot->run_us = microseconds_since(start);
  keep_outputs(*snapshot);
  snapshot->keep_us = microseconds_since(start) - snapshot->run_us;

  const bool must_wait = BusyCores::exist() && !trial.version().on_gpu();
  if (!has_timings_of(request) || must_wait) timings_.reset();
  if (timings_) timings_->settled = false;
  last_ = snapshot;
  if (trial.measured) record(*trial.measured, false);
  mailbox_.change([&](Results& results) {
    results.snapshot = snapshot;
    results.timings = timings_;
    results.failure.clear();
  });
  return snapshot;
}

std::shared_ptr<const Snapshot> Previewer::compute(const Request& request) {
  auto snapshot = std::make_shared<Snapshot>(Snapshot{request, place_input(request)});
  bench_.load(snapshot->input, *request.image);
  bench_.chain.run(request.settings);
  keep_outputs(*snapshot);
  return last_ = snapshot;
}

bool Previewer::has_timings_of(const Request& request) const {
  return timings_ && timings_->settings.last().id() == request.chosen() &&
         &version_of(timings_->settings) == &version_of(request.settings) &&
         timings_->size == request.image->size();
}

// On the device if the first step that does any work is.
Layer Previewer::place_input(const Request& request) {
  const Image& image = *request.image;
  const Settings& settings = request.settings;
  const Step& first = settings[working_steps(settings, *image.pixels).front()];
  if (!version_of(first, settings.memory).on_gpu()) return image.pixels;
  if (uploaded_from_.lock() != image.pixels) {
    const auto room = uploads_.take(Memory::device);
    upload_ = make_layer(room->copy_from(*image.pixels, bench_.stream.get()), room);
    synchronise(bench_.stream.get());
    uploaded_from_ = image.pixels;
  }
  return upload_;
}

void Previewer::keep_outputs(Snapshot& snapshot) {
  Chain& chain = bench_.chain;
  const Settings& settings = snapshot.request.settings;
  snapshot.findings = chain.findings();
  snapshot.figures = chain.figures();
  const Image& image = *snapshot.request.image;
  snapshot.advice = advise_on_level(settings, snapshot.figures, image.input_with(*image.pixels));
  std::erase_if(outputs_, [&](const auto& pool) {
    return is_users(pool.first.operation) && !runs(settings, pool.first);
  });
  const std::vector<StepId> working = working_steps(settings, *snapshot.input);
  Layer arriving = snapshot.input;
  for (const Step& step : settings.steps) {
    const StepId id = step.id();
    StepResult& result = snapshot.steps[id] = {.input = arriving};
    const StepResult* before = last_ && last_->steps.contains(id) ? &last_->steps.at(id) : nullptr;
    const bool same_input = before != nullptr && before->input == arriving;
    if (same_input && differ_only_in_cuts(step.values, last_->request.settings[id].values)) {
      result.cells = before->cells;
      result.histogram = before->histogram;
    } else {
      inspect(step.values, image, result);
    }

    const AnyView output = chain.output(id);
    if (output.empty()) continue;
    const Kind kind = describe(id.operation).output;
    if (kind == Kind::table || std::ranges::count(working, id) == 0) {
      result.output = arriving;
    } else if (kind == Kind::other) {
      keep_other(output, user_kernel::gives_array(step.user_kernel->file->plan), result);
    } else if (same_input && before->output && id != snapshot.request.chosen() &&
               same_values(settings, last_->request.settings, id) &&
               step == last_->request.settings[id]) {
      result.output = before->output;
    } else {
      result.output = outputs_[id].copy_of(output, bench_.stream.get());
    }
    arriving = result.output;
  }
  chain.wait();
  if (snapshot.kind() == Kind::table)
    keep_table(snapshot, !chain.last_intensity().empty(), bench_.stream.get());
}

void Previewer::keep_other(const AnyView& output, bool is_array, StepResult& result) {
  const auto room = others_.take(Memory::host);
  result.output = make_layer(room->copy_from(output, bench_.stream.get()), room);
  bench_.chain.wait();
  result.depiction = depict(result.output, is_array);
}

void Previewer::inspect(const Values& values, const Image& image, StepResult& result) {
  const Inspector& inspector = presentation_of(values.operation()).inspector;
  if (inspector.run == nullptr) return;
  const AnyView& input = *result.input;
  const Stream stream = bench_.stream.get();
  if (!inspector.views.empty()) {
    const auto room = cells_.take(input.memory);
    result.cells = make_layer(room->reshape(AnyView(input.size, Sample::u32)), room);
  }
  Inspector::Binning binning;
  Histogram& histogram = result.histogram = {std::vector<std::uint32_t>(Inspector::bins), 0,
                                             1.0 * inspector.bin_width};
  if (input.sample == Sample::u16 && image.spread) {
    // Blur and morph stay within the picture's own values.
    const auto [least, most] = image.contrast(image.spread->all);
    binning = {static_cast<int>(std::lround(least)),
               static_cast<int>(std::lround(most - least) / Inspector::bins + 1)};
    histogram.start = image.spread->all.low;
    histogram.bin_width = binning.width * image.picture.scale.value_or(detail::Scale{}).step;
  }
  const AnyView on_host = HostView<std::uint32_t>{histogram.counts.data(), Inspector::bins, 1,
                                                  Inspector::bins * sizeof(std::uint32_t)};
  const AnyView counts = input.memory == Memory::host ? on_host : device_counts_.reshape(on_host);
  inspector.run(input, result.cells ? *result.cells : AnyView(),
                static_cast<std::uint32_t*>(counts.data), values, binning, stream);
  if (input.memory == Memory::device) copy_pixels(counts, on_host, stream);
}

void Previewer::record(const Measurement& measured, bool settled) {
  const Request& request = last_->request;
  Timings& timings = timings_ ? *timings_ : timings_.emplace(request.settings);
  // Grids belong to a block shape, so they go when no new ones come.
  if (!measured.kernels.empty() || block_of(timings.settings) != block_of(request.settings)) {
    timings.kernels = measured.kernels;
  }
  timings.settings = request.settings;
  timings.size = request.image->size();
  timings.rated_size = rated_size(request.settings.last(), *last_->input);
  timings.timing = measured.timing;
  timings.settled = settled;
  remember(timings.history_us, measured.timing.median_us);
  for (const KernelReport& kernel : measured.kernels) {
    remember(timings.kernel_history_us[kernel.stage], kernel.total_us);
  }
}

void Previewer::settle(const std::stop_token& stop) {
  uploads_.trim();
  cells_.trim();
  others_.trim();
  for (auto& [id, pool] : outputs_) pool.trim();
  // The snapshot's run was the warm-up.
  const auto measure = [&](int repeats, Seconds budget, bool settled) {
    Trial trial{last_->request.settings};
    bench_.meter.time(
        {&trial, 1},
        {.method = {.repeats = repeats, .budget = budget, .warm_up = false, .with_kernels = true},
         .cancelled = [&] { return stop.stop_requested(); }});
    if (trial.measured) record(*trial.measured, settled);
    return trial.measured.has_value();
  };
  // Nothing can interrupt a CPU version, so one that is known to be slow gets no history.
  constexpr int history_rounds = 24;
  constexpr auto history_time = 100ms;
  const auto deadline = Clock::now() + history_time - Seconds(last_->run_us / 1e6);
  for (int round = 0; round < history_rounds && Clock::now() < deadline; ++round) {
    if (!measure(3, 10ms, false)) break;
  }
  measure(51, 150ms, true);
  mailbox_.change([&](Results& results) { results.timings = timings_; });
}

}  // namespace kernelscope::live

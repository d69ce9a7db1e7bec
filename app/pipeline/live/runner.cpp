#include "app/pipeline/live/runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/pipeline/live/gradient.hpp"

namespace kernelscope::live {
namespace {

using namespace std::chrono_literals;
using pipeline::Clock;
using pipeline::Measurement;
using pipeline::Method;
using pipeline::Seconds;

// A run may finish although newer settings wait, or a slow version would show nothing in a drag.
constexpr auto grace = 100ms;
// Timing each kernel takes further runs, so in a drag or a video it is done only this often.
constexpr auto between_details = 200ms;
// Below this a plain run measures the launches more than the kernels.
constexpr double brief_us = 2000;
constexpr std::size_t history_length = 200;

double microseconds_since(Clock::time_point start) {
  return 1e6 * Seconds(Clock::now() - start).count();
}

Layer& plane(Frame& frame, Plane which) { return frame.planes.at(static_cast<std::size_t>(which)); }

bool same_version(const Settings& a, const Settings& b) {
  return a.operation == b.operation && a.version == b.version && a.user_kernel == b.user_kernel;
}

// Whether only thresholds and what follows them differ, so that the planes before them still hold.
bool same_until_thresholds(const Request& a, const Request& b) {
  const Settings& x = a.settings;
  const Settings& y = b.settings;
  return a.image == b.image && version_of(x).memory == version_of(y).memory &&
         x.operation > Operation::blur && x.operation == y.operation && x.source == y.source &&
         x.gray == y.gray && x.blur == y.blur && x.canny.l2 == y.canny.l2;
}

void remember(std::vector<double>& history, double value) {
  if (history.size() == history_length) history.erase(history.begin());
  history.push_back(value);
}

}  // namespace

std::shared_ptr<const Frame> Runner::run(const Request& request, const std::stop_token& stop) {
  const auto start = Clock::now();
  const Settings& settings = request.settings;
  const bool on_gpu = pipeline::version_of(settings).on_gpu();
  auto frame = std::make_shared<Frame>(Frame{.request = request});
  place_input(*frame, on_gpu);

  const Method method{.repeats = 1, .cancelled = [&] {
                        return stop.stop_requested() && Clock::now() - start > grace;
                      }};
  const Measurement measurement =
      is_routine(request) ? run_once(settings, method) : run_in_detail(settings, method);
  if (measurement.gave_up) {
    if (stop.stop_requested()) return nullptr;
    throw Error(fmt::format("{} was stopped after {} s on this image; try a later version",
                            settings.version, method.patience.count()));
  }
  frame->run_us = microseconds_since(start);
  keep_outputs(*frame);
  frame->keep_us = microseconds_since(start) - frame->run_us;

  // A kernel's first launch includes loading it, so a lone timing of that says nothing.
  const bool first_launch = on_gpu && !(last_ && same_version(last_->request.settings, settings));
  last_ = frame;
  if (first_launch && measurement.timing.median_us >= brief_us) {
    timings_.reset();
  } else {
    record(measurement, false);
  }
  mailbox_.change([&](Results& results) {
    results.frame = frame;
    results.timings = timings_;
    results.failure.clear();
  });
  return frame;
}

bool Runner::is_routine(const Request& request) const {
  const Settings& settings = request.settings;
  return timings_ && same_version(timings_->settings, settings) && version_of(settings).on_gpu() &&
         !settings.user_kernel && timings_->settings.block == settings.block &&
         timings_->size == request.image->size() && Clock::now() < details_due_;
}

Measurement Runner::run_once(const Settings& settings, const Method& method) {
  pipeline::Chain& chain = bench_.chain();
  const Version& version = version_of(settings);
  pipeline::Deadline deadline(version, method.patience, method.cancelled);
  chain.prepare(settings);
  try {
    return {.timing = detail::summarise({bench_.meter().stopwatch().sample(
                [&] { chain.run_operation(&deadline); }, {.synchronises = version.synchronises})})};
  } catch (const pipeline::Stopped&) {
    chain.wait();
    return {.gave_up = true};
  }
}

Measurement Runner::run_in_detail(const Settings& settings, Method method) {
  Measurement measurement = bench_.meter().measure(settings, method);
  if (!measurement.gave_up && version_of(settings).on_gpu() &&
      measurement.timing.median_us < brief_us) {
    method.repeats = 2;
    method.budget = {};
    method.with_stages = true;
    measurement = bench_.meter().measure(settings, method);
  }
  details_due_ = Clock::now() + between_details;
  return measurement;
}

void Runner::place_input(Frame& frame, bool on_gpu) {
  const Image& image = *frame.request.image;
  if (on_gpu && uploaded_from_.lock() != image.pixels) {
    const auto room = uploads_.take(Memory::device);
    room->reshape(*image.pixels);  // allocating is no part of an upload's time
    const auto start = Clock::now();
    room->copy_from(*image.pixels, bench_.stream());
    detail::synchronise(bench_.stream());
    upload_us_ = microseconds_since(start);
    upload_ = make_layer(room->raster(), room);
    uploaded_from_ = image.pixels;
  }
  if (on_gpu) frame.upload_us = upload_us_;
  const Layer& input = on_gpu ? upload_ : image.pixels;
  plane(frame, image.is_mask() ? Plane::ids : Plane::picture) = input;
  bench_.load(input);
}

void Runner::keep_outputs(Frame& frame) {
  pipeline::Chain& chain = bench_.chain();
  const Request& request = frame.request;
  const Settings& settings = request.settings;
  if (settings.operation == Operation::boxes) frame.boxes = chain.boxes();
  if (pipeline::has_stage(settings, Operation::label)) frame.labels = chain.label_summary();
  const bool early_unchanged = last_ && same_until_thresholds(last_->request, request);
  for (const Operation stage : pipeline::stages_of(settings)) {
    if (stage == Operation::boxes) break;
    const Plane which = plane_of(stage);
    if (early_unchanged && stage <= Operation::blur) {
      plane(frame, which) = last_->plane(which);
    } else if (chain.output(stage).data == frame.plane(Plane::picture)->data) {
      plane(frame, which) = frame.plane(Plane::picture);
    } else {
      plane(frame, which) = pool(which).copy_of(chain.output(stage), bench_.stream());
    }
  }
  if (early_unchanged) {
    plane(frame, Plane::gradient) = last_->plane(Plane::gradient);
    frame.histogram = last_->histogram;
  } else if (!request.image->is_mask()) {
    inspect(frame);
  }
  chain.wait();
}

void Runner::inspect(Frame& frame) {
  const Settings& settings = frame.request.settings;
  const Raster& gray = *frame.plane(frame.plane(Plane::blurred) ? Plane::blurred : Plane::gray);
  Inspection inspection{.gray = {gray.row(0), gray.size.width, gray.size.height, gray.pitch},
                        .cells = {},
                        .l2 = settings.canny.l2};
  if (pipeline::has_stage(settings, Operation::canny)) {
    Raster shape = gray;
    shape.sample_bytes = sizeof(GradientCell);
    const auto store = pool(Plane::gradient).take(gray.memory);
    plane(frame, Plane::gradient) = make_layer(store->reshape(shape), store);
    inspection.cells = {reinterpret_cast<u32*>(store->row(0)), gray.size.width, gray.size.height,
                        store->raster().pitch};
    frame.histogram.bin_width = magnitudes_per_bin;
  }

  std::vector<u32>& counts = frame.histogram.counts;
  counts.resize(histogram_bins);
  if (gray.memory == Memory::host) return inspect_on_host(inspection, counts.data());
  constexpr std::size_t bytes = histogram_bins * sizeof(u32);
  if (device_counts_.size() == 0) device_counts_ = {detail::Allocation::device, bytes};
  inspect_on_device(inspection, device_counts_.as<u32>(), bench_.stream());
  detail::copy_rows(device_counts_.data(), bytes, counts.data(), bytes, bytes, 1, bench_.stream());
}

void Runner::record(const Measurement& measurement, bool settled) {
  const Request& request = last_->request;
  if (!timings_ || !same_version(timings_->settings, request.settings) ||
      timings_->size != request.image->size()) {
    timings_.emplace();
  }
  Timings& timings = *timings_;
  // Grids belong to a block shape, so they go when no new ones come.
  if (timings.settings.block != request.settings.block && measurement.stages.empty())
    timings.kernels.clear();
  timings.settings = request.settings;
  timings.size = request.image->size();
  timings.timing = measurement.timing;
  timings.settled = settled;
  remember(timings.history_us, measurement.timing.median_us);
  if (measurement.stages.empty()) return;

  std::vector<KernelTime> kernels;
  for (std::size_t i = 0; i < measurement.stages.size(); ++i) {
    const detail::StageTime& stage = measurement.stages[i];
    KernelTime& kernel = kernels.emplace_back(KernelTime{.name = std::string(stage.launch.stage),
                                                         .grid = stage.launch.grid,
                                                         .facts = measurement.facts.at(i),
                                                         .launches = stage.launches,
                                                         .total_us = stage.total_us});
    const auto before = std::ranges::find(timings.kernels, kernel.name, &KernelTime::name);
    if (before != timings.kernels.end()) kernel.history_us = std::move(before->history_us);
    remember(kernel.history_us, stage.total_us);
  }
  timings.kernels = std::move(kernels);
}

void Runner::settle(const std::stop_token& stop) {
  uploads_.trim();
  for (LayerPool& each : pools_) each.trim();
  const Settings& settings = last_->request.settings;
  const bool on_gpu = pipeline::version_of(settings).on_gpu();
  const auto measure = [&](int repeats, Seconds budget, bool settled) {
    const Measurement measurement = bench_.meter().measure(
        settings, {.repeats = repeats, .budget = budget, .with_stages = true, .cancelled = [&] {
                     return stop.stop_requested();
                   }});
    if (!measurement.gave_up) record(measurement, settled);
  };
  // Nothing can interrupt a CPU version, so the slower it is, the fewer runs it gets.
  const auto takes_over = [&](double microseconds) {
    return !on_gpu && timings_ && timings_->timing.median_us > microseconds;
  };
  constexpr int history_rounds = 24;
  const auto deadline = Clock::now() + 100ms;
  for (int round = 0; round < history_rounds && Clock::now() < deadline; ++round) {
    if (!stop.stop_requested() && !takes_over(1e6)) measure(on_gpu ? 3 : 1, 10ms, false);
  }
  if (timings_ && takes_over(2e5)) {
    timings_->settled = true;
  } else if (!stop.stop_requested()) {
    measure(51, 150ms, true);
  }
  mailbox_.change([&](Results& results) { results.timings = timings_; });
}

}  // namespace kernelscope::live

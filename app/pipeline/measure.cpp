#include "app/pipeline/measure.hpp"

#include <algorithm>
#include <utility>

namespace kernelscope::pipeline {
namespace {

bool wants_more(const Method& method, std::size_t samples, Clock::time_point start) {
  if (method.cancelled && method.cancelled()) throw Stopped();
  return std::cmp_less(samples, method.repeats) && Clock::now() - start < method.budget;
}

detail::MeasureOptions stopwatch_options(const Method& method) {
  return {.sample = {.cold_cache = method.cold_cache},
          .repeats = method.repeats,
          .budget = method.budget};
}

}  // namespace

detail::Stopwatch& Meter::stopwatch() {
  if (!stopwatch_) stopwatch_.emplace(chain_.stream());
  return *stopwatch_;
}

void Meter::run(const Method& method, detail::LaunchObserver* observer) {
  Deadline deadline(chain_.version(), method.patience, method.cancelled, observer);
  if (method.whole_chain) {
    chain_.run_stages(&deadline);
  } else {
    chain_.run_operation(&deadline);
  }
}

double Meter::sample(const Method& method, detail::LaunchObserver* observer) {
  const Version& version = chain_.version();
  if (!version.on_gpu()) {
    const auto start = Clock::now();
    run(method);
    return 1e6 * Seconds(Clock::now() - start).count();
  }
  // A plain run launches nothing but the version's own kernels.
  const bool plain = method.repeats == 1;
  return stopwatch().sample(
      [&] { run(method, observer); },
      {.cold_cache = method.cold_cache && !plain, .synchronises = version.synchronises || plain});
}

Timing Meter::time_runs(const Method& method) {
  const auto start = Clock::now();
  const double first_us = sample(method);
  // Only a run shows whether the boxes fit, and an overflow is not what we mean to time.
  if (chain_.settings().operation == Operation::boxes) static_cast<void>(chain_.boxes());
  if (method.repeats == 1) return detail::summarise({first_us});

  std::vector<double> samples{sample(method)};
  while (wants_more(method, samples.size(), start)) samples.push_back(sample(method));
  return detail::summarise(std::move(samples));
}

std::vector<StageTime> Meter::time_stages(const Method& method) {
  const auto start = Clock::now();
  detail::StageTimer timer;
  std::vector<std::vector<StageTime>> runs;
  do {
    sample(method, &timer);
    runs.push_back(timer.collect());
  } while (wants_more(method, runs.size(), start));

  std::vector<StageTime> stages = runs.back();
  for (StageTime& stage : stages) {
    std::vector<double> samples;
    for (const auto& timed : runs) {
      for (const StageTime& other : timed) {
        if (other.launch.stage == stage.launch.stage) samples.push_back(other.total_us);
      }
    }
    stage.total_us = detail::summarise(std::move(samples)).median_us;
  }
  return stages;
}

Measurement Meter::measure(const Settings& settings, const Method& method) {
  chain_.prepare(settings);
  chain_.wait();
  Measurement result{.block = chain_.block(), .workspace_bytes = chain_.workspace_bytes()};
  if (settings.user_kernel) {
    const user_kernel::Outcome& outcome = chain_.run_user_kernel(
        method.repeats == 1 ? std::nullopt : std::optional(stopwatch_options(method)));
    result.timing = outcome.timing;
    result.stages = {{outcome.launch, outcome.launches, outcome.timing.median_us}};
    result.facts = {outcome.facts};
    return result;
  }
  try {
    result.timing = time_runs(method);
    result.workspace_bytes = chain_.workspace_bytes();  // boxes may have grown it
    if (method.with_stages && version_of(settings).on_gpu()) result.stages = time_stages(method);
    for (const StageTime& stage : result.stages) {
      result.facts.push_back(detail::kernel_facts(stage.launch));
    }
  } catch (const Stopped&) {
    result.gave_up = true;
    result.timing = {};
    chain_.wait();
  }
  return result;
}

Timing Meter::measure_floor(const Settings& settings, const Method& method) {
  return stopwatch().measure_floor(floor_bytes(settings, chain_.input(), method.whole_chain),
                                   stopwatch_options(method));
}

Transfers Meter::measure_transfers(const Method& method) {
  const Stream stream = chain_.stream();
  const detail::MeasureOptions options{.sample = {.cold_cache = false, .synchronises = true},
                                       .repeats = std::min(method.repeats, 11),
                                       .budget = method.budget};
  RasterStore pinned(detail::Allocation::pinned);
  RasterStore device(detail::Allocation::device);
  pinned.copy_from(chain_.input(), stream);
  const auto upload = [&] { device.copy_from(pinned.raster(), stream); };
  const auto download = [&] {
    if (chain_.settings().operation == Operation::boxes) {
      static_cast<void>(chain_.boxes());
    } else {
      pinned.copy_from(chain_.output(), stream);
    }
  };
  return {stopwatch().measure(upload, options), stopwatch().measure(download, options)};
}

std::size_t floor_bytes(const Settings& settings, const Raster& input, bool whole_chain) {
  const bool reads_labels = settings.operation == Operation::boxes && !reads_ids(settings);
  int per_pixel =
      detail::floor_bytes_per_pixel(settings.operation, reads_labels ? 4 : input.pixel_bytes());
  if (whole_chain) {
    // What lies between the stages need never reach memory.
    const int written = settings.operation == Operation::label ? 4 : 1;
    per_pixel = input.pixel_bytes() + (settings.operation == Operation::boxes ? 0 : written);
  }
  return static_cast<std::size_t>(input.size.pixels()) * per_pixel;
}

std::vector<BlockShape> sweep_shapes(const BlockRule& rule) {
  constexpr std::size_t few = 12;
  std::vector<BlockShape> shapes = rule.accepted();
  if (shapes.size() <= few) return shapes;
  shapes.clear();
  for (int width = 8; width <= 1024; width *= 2) {
    for (int height = 1; height <= 64; height *= 2) {
      if (rule.accepts({width, height})) shapes.push_back({width, height});
    }
  }
  if (rule.accepts(rule.preferred) && std::ranges::count(shapes, rule.preferred) == 0) {
    shapes.push_back(rule.preferred);
    std::ranges::sort(shapes, {}, [](BlockShape s) { return std::pair(s.width, s.height); });
  }
  return shapes;
}

}  // namespace kernelscope::pipeline

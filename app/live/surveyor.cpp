#include "app/live/surveyor.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <tuple>
#include <utility>

#include "app/base/failure.hpp"

namespace kernelscope::live {
namespace {

using namespace std::chrono_literals;

constexpr Seconds patience = 3s;

// The outlines of the boxes that only one side has.
void mark_wrong_boxes(const std::vector<Box>& boxes, const std::vector<Box>& others,
                      const AnyView& marks) {
  const Size size = marks.size;
  for (const Box& box : boxes) {
    const auto other = std::ranges::lower_bound(others, box.id, {}, &Box::id);
    if (other != others.end() && *other == box) continue;
    const int x0 = std::clamp(box.x0, 0, size.width - 1);
    const int x1 = std::clamp(box.x1, x0, size.width - 1);
    for (int y = std::max(box.y0, 0); y <= std::min(box.y1, size.height - 1); ++y) {
      if (y == box.y0 || y == box.y1) std::fill(marks.row(y) + x0, marks.row(y) + x1, 255);
      marks.row(y)[x0] = marks.row(y)[x1] = 255;
    }
  }
}

Layer mark_wrong(const Answer& actual, const Answer& expected, Size size) {
  const auto room = std::make_shared<AnyImage>();
  const AnyView& marks = room->reshape(AnyView(size));
  std::memset(marks.row(0), 0, size.pixels());
  mark_wrong_boxes(actual.findings.boxes, expected.findings.boxes, marks);
  mark_wrong_boxes(expected.findings.boxes, actual.findings.boxes, marks);
  for_each_unequal_pixel(actual.pixels.view(), expected.pixels.view(), expected.tolerance,
                         [&](const PixelError& pixel) {
                           if (pixel.is_wrong) marks.row(pixel.y)[pixel.x] = 255;
                         });
  return make_layer(marks, room);
}

// The step as it is chosen, after earlier ones that nobody chose.
Trial step_trial(const Settings& chain, StepId id) {
  const Step& step = chain[id];
  Trial trial{with_version(until(chain, id), version_of(step, chain.memory), step.user_kernel)};
  trial.settings.last().block = step.block;
  return trial;
}

// Of images of one size. The steps before the chosen one decide how wide its input is.
bool moves_same_bytes(const Request& a, const Request& b) {
  const auto depths_of = [](const Image& image) {
    return std::tuple(image.pixels->pixel_bytes(),
                      image.intensity ? image.intensity->pixel_bytes() : 0,
                      image.picture.stored_sample);
  };
  // The size of a user's output may follow its values and its file.
  return depths_of(*a.image) == depths_of(*b.image) && a.settings.input == b.settings.input &&
         step_ids(a.settings) == step_ids(b.settings) &&
         (!is_users(a.operation()) || by_reference(a.settings) == by_reference(b.settings));
}

}  // namespace

void Surveyor::trace(const Request& request, const std::stop_token& stop) {
  stop_ = stop;
  bench_.load(request.image->pixels, *request.image);
  traced_ = {request.settings};
  bench_.meter.trace(*traced_, request.pixel, timing({}));
  publish_trace();
}

// Even if a newer request waits, so that it keeps up with a slider.
void Surveyor::publish_trace() {
  if (!traced_->trace && traced_->failure.empty()) return;
  const auto copy = std::make_shared<const Trial>(*traced_);
  mailbox_.change([&](Results& results) { results.traced = copy; });
}

void Surveyor::survey(const Request& request, const std::shared_ptr<const Snapshot>& snapshot,
                      const std::stop_token& stop) {
  stop_ = stop;
  take_up(request);
  if (request.baseline) find_baseline();
  if (!has_gpu_) find_record();
  publish();
  Meter& meter = bench_.meter;
  meter.sweep(survey_.sweep, timing(40ms));
  // Whoever edits a kernel waits for this, and after the first time it is quick.
  const bool judged = meter.knows_expected(request.settings);
  if (judged) judge(snapshot);
  if (has_gpu_) {
    if (!survey_.floor)
      if_it_fits([&] { survey_.floor = meter.floor(request.settings, timing(50ms)); });
    time_ladder(Memory::device);
  }
  time_steps();
  if (has_gpu_ && !survey_.fused &&
      can_fuse(request.chain, request.image->input_with(*request.image->pixels)))
    time_fused();
  if (has_gpu_ && !survey_.transfers) {
    if_it_fits([&] { survey_.transfers = meter.transfers(request.settings, timing(20ms)); });
  }
  publish();
  if (!judged) judge(snapshot);
  if (snapshot && version_of(request.settings).on_gpu()) explain_chosen();
  check_ladder();
  trace_ladder();
  time_ladder(Memory::host);
}

// The rungs say that the GPU's memory is short, and the CPU's can still be measured.
void Surveyor::if_it_fits(const std::function<void()>& measure) {
  try {
    measure();
  } catch (const GpuError& error) {
    if (!is_out_of_gpu_memory(error)) throw;
    bench_.chain.release();
  } catch (const user_kernel::KernelError&) {
    // The rungs say this too.
  }
}

void Surveyor::take_up(const Request& request) {
  const Survey before =
      std::exchange(survey_, {request, ladder_of(request.settings, request.kernel)});
  for (const StepId id : working_steps(request.chain, *request.image->pixels))
    survey_.steps.push_back(step_trial(request.chain, id));
  const Version& chosen = version_of(request.settings);
  for (const Trial* below = nullptr; Trial& rung : survey_.ladder) {
    if (is_too_shallow(rung.version(), request.settings, request.chosen(),
                       *request.image->pixels)) {
      rung.trouble = Trouble::too_shallow;
    } else if (has_gpu_ && rung.version().on_gpu()) {
      if (request.traces) survey_.traces.push_back(rung);
      if (!request.traces && &rung.version() == &chosen && below != nullptr)
        survey_.traces.push_back(*below);
      below = &rung;
    }
  }
  const std::vector<Trial> shapes = sweep_of(request.settings);
  const bool sweeps = request.sweeps != before.request.sweeps;
  if (sweeps) survey_.sweep = shapes;
  bench_.load(request.image->pixels, *request.image);
  if (!before.request.image || before.request.image->size() != request.image->size() ||
      before.request.image->is_deep() != request.image->is_deep())
    return;

  survey_.earlier = before.earlier;
  survey_.save_before = timings_of_save_before(request, before);
  if (request.retimings != before.request.retimings) return;
  // A threshold reads a picture's stored values or its working ones, as its own values decide.
  if (!request.image->picture.scale && moves_same_bytes(request, before.request)) {
    survey_.floor = before.floor;
    survey_.transfers = before.transfers;
  }
  if (request.image != before.request.image) return;
  const auto keep = [](std::vector<Trial>& trials, const std::vector<Trial>& known) {
    for (Trial& trial : trials) {
      const auto same = std::ranges::find(known, trial.settings, &Trial::settings);
      if (same != known.end()) trial = *same;
    }
  };
  if (request.chain == before.request.chain) survey_.fused = before.fused;
  keep(survey_.ladder, before.ladder);
  keep(survey_.steps, before.steps);
  keep(survey_.traces, before.traces);
  if (!sweeps && std::ranges::equal(shapes, before.sweep, {}, &Trial::settings, &Trial::settings)) {
    survey_.sweep = before.sweep;
  }
}

TimedWork Surveyor::work() {
  const Request& request = survey_.request;
  const Image& image = *request.image;
  if (summed_.lock() != request.image) checksum_ = checksum_of(image.input_with(*image.pixels));
  summed_ = request.image;
  return timed_work(name_of(request.operation()), request.settings, image.name, *image.pixels,
                    checksum_);
}

void Surveyor::find_baseline() {
  survey_.baseline_problem =
      failure_of([&] { survey_.baseline = survey_.request.baseline->baseline_for(work()); });
}

void Surveyor::find_record() {
  const Request& request = survey_.request;
  if (!request.image->wanted.origin.paths.empty()) return;
  for (const RecordedLadder& ladder : recorded_ladders()) {
    if (ladder.op != name_of(request.operation()) || ladder.size != request.image->size() ||
        ladder.checksum != work().checksum)
      continue;
    survey_.record = &ladder;
    survey_.has_recorded_values = ladder.values == work().values;
  }
}

TimingOptions Surveyor::timing(Seconds budget) {
  return {.method = {.budget = budget},
          .patience = patience,
          .checks_timed = true,
          .cancelled = [this] { return stop_.stop_requested(); },
          .after_each = [this] { publish(); }};
}

void Surveyor::publish() {
  for (const auto* trials : {&survey_.steps, &survey_.ladder}) {
    for (const Trial& trial : *trials) {
      const Version& version = trial.version();
      if (trial.measured)
        survey_.earlier[{trial.settings.last().id(), std::string(version.name)}] =
            trial.measured->timing;
    }
  }
  const auto copy = std::make_shared<const Survey>(survey_);
  mailbox_.change([&](Results& results) {
    if (!stop_.stop_requested()) results.survey = copy;
  });
}

void Surveyor::time_ladder(Memory memory) {
  // From the top, where the quick ones are.
  for (Trial& rung : std::views::reverse(survey_.ladder)) {
    if (rung.version().memory == memory) bench_.meter.time({&rung, 1}, timing(100ms));
  }
}

void Surveyor::time_steps() {
  for (Trial& step : survey_.steps) {
    // The chosen one has its live timing.
    if (step.settings.last().id() != survey_.request.chosen())
      bench_.meter.time({&step, 1}, timing(100ms));
  }
}

void Surveyor::time_fused() {
  const Settings& chain = survey_.request.chain;
  Trial trial{with_version(chain, default_version(chain.last().operation(), Memory::device))};
  TimingOptions options = timing(50ms);
  options.workload = fused_chain;
  bench_.meter.time({&trial, 1}, options);
  if (trial.measured) survey_.fused = trial.measured->timing;
}

void Surveyor::explain_chosen() {
  const Request& request = survey_.request;
  if (!request.traces || !traced_ || traced_->settings != request.settings) trace(request, stop_);
  if (traced_->trace) {
    bench_.meter.verify({&*traced_, 1}, timing({}));
    bench_.meter.check_shared(*traced_, timing({}));
    publish_trace();
  }
  traced_.reset();
}

void Surveyor::trace_ladder() {
  Meter& meter = bench_.meter;
  for (Trial& rung : std::views::reverse(survey_.traces)) {
    if (!rung.trace && !rung.is_checked()) meter.trace(rung, {}, timing({}));
    if (rung.trace) meter.verify({&rung, 1}, timing({}));
  }
  publish();
}

void Surveyor::check_ladder() {
  // A GPU version has finished once already, so only a newer request need stop it.
  TimingOptions patient = timing({});
  patient.patience *= 10;
  for (Trial& rung : survey_.ladder) {
    if (has_gpu_ || !rung.version().on_gpu()) bench_.meter.verify({&rung, 1}, patient);
    bench_.meter.check_shared(rung, patient);
  }
}

void Surveyor::judge(const std::shared_ptr<const Snapshot>& snapshot) {
  const Answer* right = nullptr;
  try {
    if (snapshot) right = bench_.meter.expected(survey_.request.settings, timing({}));
  } catch (const user_kernel::KernelError&) {
    // The ladder says which rung failed.
  }
  if (right == nullptr) return;
  Answer shown{.findings = snapshot->findings};
  if (snapshot->kind() != Kind::table) {
    shown.pixels.copy_from(*snapshot->output(), bench_.stream.get());
    if (snapshot->output()->memory == Memory::device) synchronise(bench_.stream.get());
  }
  Comparison comparison{.snapshot = snapshot, .difference = compare(shown, *right)};
  if (comparison.difference.any())
    comparison.wrong = mark_wrong(shown, *right, snapshot->output()->size);
  mailbox_.change([&](Results& results) {
    if (!stop_.stop_requested()) results.comparison = comparison;
  });
}

}  // namespace kernelscope::live

#include "app/pipeline/live/surveyor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace kernelscope::live {
namespace {

using namespace std::chrono_literals;
using pipeline::Answer;

constexpr pipeline::Seconds patience = 3s;

std::string too_slow() {
  return fmt::format("it was stopped after {} s on this image", patience.count());
}

// The outlines of the boxes that only one side has.
void mark_wrong_boxes(const std::vector<Box>& boxes, const std::vector<Box>& others,
                      const RasterStore& marks) {
  const Size size = marks.raster().size;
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
  const auto marks = std::make_shared<RasterStore>();
  Raster shape;
  shape.size = size;
  marks->reshape(shape);
  std::memset(marks->row(0), 0, size.pixels());
  mark_wrong_boxes(actual.boxes, expected.boxes, *marks);
  mark_wrong_boxes(expected.boxes, actual.boxes, *marks);
  const Raster& got = actual.pixels.raster();
  const Raster& wanted = expected.pixels.raster();
  const std::size_t bytes = wanted.pixel_bytes();
  for (int y = 0; y < wanted.size.height; ++y) {
    for (int x = 0; x < wanted.size.width; ++x) {
      if (std::memcmp(got.row(y) + x * bytes, wanted.row(y) + x * bytes, bytes) != 0) {
        marks->row(y)[x] = 255;
      }
    }
  }
  return make_layer(marks->raster(), marks);
}

}  // namespace

bool same_question(const Request& a, const Request& b) {
  return a.image == b.image && with_version(a, "reference") == with_version(b, "reference");
}

void Surveyor::survey(const Request& request, const std::shared_ptr<const Frame>& frame,
                      const std::string& failure, const std::stop_token& stop) {
  stop_ = stop;
  take_up(request);
  if (!frame) {
    // Running it again would only fail, or hang, again.
    for (Rung& rung : ladder_.rungs) {
      if (rung.name == request.settings.version) rung = {.name = rung.name, .failure = failure};
    }
    sweep_ = {};
  }
  publish_ladder();
  sweep();
  // Whoever edits a kernel waits for this, and after the first time it is quick.
  if (expected_) judge(frame);
  const bool judged = expected_.has_value();
  if (has_gpu_) time_floor();
  time_rungs(Memory::device);
  if (!judged) judge(frame);
  check_rungs();
  time_rungs(Memory::host);
}

void Surveyor::take_up(const Request& request) {
  const Settings& settings = request.settings;
  const bool same = same_question(request, request_) && request.retimings == request_.retimings;
  const bool comparable =
      ladder_.size == request.image->size() && ladder_.operation == settings.operation;
  if (!same_question(request, request_)) expected_.reset();
  const std::size_t floor_bytes = pipeline::floor_bytes(settings, *request.image->pixels);
  if (floor_bytes != ladder_.floor_bytes || request.retimings != request_.retimings)
    ladder_.floor.reset();
  ladder_.floor_bytes = floor_bytes;

  std::vector<Rung> rungs;
  for (const Version* version : ladder_of(settings.operation, request.kernel.get())) {
    Rung& rung = rungs.emplace_back(Rung{.name = std::string(version->name)});
    const auto before = std::ranges::find(ladder_.rungs, rung.name, &Rung::name);
    if (!comparable || before == ladder_.rungs.end()) continue;
    const bool edited =
        request.kernel != request_.kernel && with_version(request, rung.name).user_kernel;
    rung = same && !edited ? *before : Rung{.name = rung.name, .timing = before->timing};
  }
  ladder_.operation = settings.operation;
  ladder_.size = request.image->size();
  ladder_.rungs = std::move(rungs);

  if (request.sweeps != request_.sweeps) {
    sweep_ = {settings.operation, settings.version, request.image->size()};
    for (const BlockShape block : pipeline::sweep_shapes(pipeline::version_of(settings).blocks)) {
      sweep_.cells.push_back({block});
    }
  } else if (!same || sweep_.version != settings.version ||
             request_.settings.user_kernel != settings.user_kernel) {
    sweep_ = {};
  }
  request_ = request;
  bench_.load(request.image->pixels);
}

pipeline::Method Surveyor::method(pipeline::Seconds budget) const {
  return {.budget = budget, .patience = patience, .cancelled = [this] {
            return stop_.stop_requested();
          }};
}

void Surveyor::publish(const std::function<void(Results&)>& edit) {
  mailbox_.change([&](Results& results) {
    if (!stop_.stop_requested()) edit(results);
  });
}

void Surveyor::publish_ladder() {
  publish([&](Results& results) {
    results.ladder = ladder_;
    results.sweep = sweep_;
  });
}

void Surveyor::sweep() {
  for (Sweep::Cell& cell : sweep_.cells) {
    if (cell.done) continue;
    if (stop_.stop_requested()) return;
    Settings settings = request_.settings;
    settings.block = cell.block;
    const std::string failure = failure_of([&] {
      const auto measurement = bench_.meter().measure(settings, method(40ms));
      if (!measurement.gave_up) cell.median_us = measurement.timing.median_us;
    });
    cell.done = cell.median_us || !stop_.stop_requested();
    if (!failure.empty()) {
      mailbox_.say(
          {fmt::format("at {}x{}: {}", cell.block.width, cell.block.height, failure), true});
    }
    publish_ladder();
  }
}

void Surveyor::time_floor() {
  if (ladder_.floor || stop_.stop_requested()) return;
  ladder_.floor = bench_.meter().measure_floor(request_.settings, method(50ms));

  if (stop_.stop_requested()) ladder_.floor.reset();  // it shared the GPU with the next frame
  publish_ladder();
}

void Surveyor::time_rungs(Memory memory) {
  if (memory == Memory::device && !has_gpu_) return;
  // From the top, where the quick ones are.
  for (auto rung = ladder_.rungs.rbegin(); rung != ladder_.rungs.rend(); ++rung) {
    const Settings settings = with_version(request_, rung->name);
    if (rung->fresh || !rung->failure.empty() || pipeline::version_of(settings).memory != memory) {
      continue;
    }
    if (stop_.stop_requested()) return;
    rung->failure = failure_of([&] {
      const auto measurement = bench_.meter().measure(settings, method(100ms));
      if (stop_.stop_requested()) return;
      if (measurement.gave_up) throw Error(too_slow());
      rung->timing = measurement.timing;
      rung->fresh = true;
    });
    publish_ladder();
  }
}

const Answer& Surveyor::expected() {
  if (!expected_) {
    expected_ = pipeline::compute_answer(bench_.chain(), with_version(request_, "reference"));
  }
  return *expected_;
}

void Surveyor::check_rungs() {
  for (Rung& rung : ladder_.rungs) {
    const Settings settings = with_version(request_, rung.name);
    const Version& version = pipeline::version_of(settings);
    if (rung.check || !rung.failure.empty() || (version.on_gpu() && !has_gpu_)) continue;
    if (stop_.stop_requested()) return;
    const Answer& right = expected();
    // It has finished once already, if it is on the GPU, so only a newer request need stop it.
    pipeline::Deadline deadline(version, 10 * patience, method({}).cancelled);
    const std::string failure = failure_of([&] {
      rung.check = rung.name == "reference"
                       ? pipeline::Difference{}
                       : compare(compute_answer(bench_.chain(), settings, &deadline), right);
    });
    if (!stop_.stop_requested()) rung.failure = failure;
    publish_ladder();
  }
}

void Surveyor::judge(const std::shared_ptr<const Frame>& frame) {
  if (!frame || stop_.stop_requested()) return;
  const Answer& right = expected();
  const Operation operation = request_.settings.operation;
  Answer shown{.labels = operation == Operation::label ? frame->labels : LabelSummary{},
               .boxes = frame->boxes};
  if (operation != Operation::boxes) {
    const Raster& output = *frame->plane(plane_of(operation));
    shown.pixels.copy_from(output, bench_.stream());
    if (output.memory == Memory::device) detail::synchronise(bench_.stream());
  }
  Verdict verdict{.frame = frame, .difference = compare(shown, right)};
  if (verdict.difference.any()) verdict.wrong = mark_wrong(shown, right, request_.image->size());
  publish([&](Results& results) { results.verdict = verdict; });
}

}  // namespace kernelscope::live

#include "app/live/frames_export.hpp"

#include <fmt/core.h>

#include "app/batch/batch.hpp"

namespace kernelscope::live {
namespace {

struct Cancelled : Error {
  Cancelled() : Error("The export was cancelled, and wrote nothing") {}
};

struct TableSink : FrameSink {
  void encode(FrameResult& result, const FramePixels& /*pixels*/) override {
    result.objects.keep_if([&](const Box& box) { return request->table.keeps(box); });
  }

  void deliver(const FrameResult& result) override {
    if (stop.stop_requested()) throw Cancelled();
    progress(++frames);
    if (!result.frame.error.empty()) {
      if (failures++ == 0) first_failure = result.frame.error;
      return;
    }
    io::FrameBoxes rows = result.objects.rows(result.size);
    rows.file = request->image->sequence->inputs().at(result.frame.input).path;
    rows.frame = result.frame.index;
    rows.level = result.level;
    writer->add(rows);
  }

  const Request* request = nullptr;
  std::function<void(std::size_t)> progress;
  std::stop_token stop;
  std::unique_ptr<io::BoxWriter> writer;
  std::size_t frames = 0;
  std::size_t failures = 0;
  std::string first_failure;
};

}  // namespace

Message export_frames(const Request& request, io::BoxFormat format, const std::string& path,
                      const std::function<void(std::size_t)>& progress,
                      const std::stop_token& stop) try {
  const Image& image = *request.image;
  BatchPlan plan{.settings = with_version(request.settings,
                                          default_version(request.operation(), Memory::host)),
                 .read = reading_for(image.wanted.origin.reading, request.chain, request.kernel),
                 .crop = image.wanted.crop,
                 // One core stays with the window.
                 .jobs = std::max(1, usable_cores() - 1)};
  plan.read.shares_channel = true;
  const bool measures = describe(request.operation()).has_sums;
  const bool reads_photos = image.is_mask() && !image.wanted.origin.photo.empty() && measures;
  std::vector<io::Input> inputs = image.sequence->inputs();
  for (io::Input& input : inputs) {
    if (reads_photos && input.photo.empty() && input.error.empty())
      input.error = input.path + ": it has no photo";
  }
  io::MeasureColumns columns;
  // The field shows that a pixel size was typed, so the notices would say nothing new.
  const auto say_nothing = [](const io::Input& /*input*/, const std::string& /*notice*/) {};
  if (measures)
    columns = io::measure_columns(
        io::settle_table(inputs, !image.is_mask(), request.table.pixel_size, say_nothing));
  io::OutputFile out(path, io::Existing::keep);
  TableSink sink;
  sink.request = &request;
  sink.progress = progress;
  sink.stop = stop;
  sink.writer = io::make_box_writer(format, out, {}, columns);
  run_batch(inputs, plan, sink);
  sink.writer->finish();
  const std::string written = out.commit();
  const std::string saved =
      fmt::format("Saved {}, with {} frames", written, sink.frames - sink.failures);
  if (sink.failures == 0) return {saved, false, written};
  return {fmt::format("{}. It lacks {} that failed, first {}", saved, sink.failures,
                      sink.first_failure),
          true, written};
} catch (const Cancelled& cancelled) {
  return {cancelled.what()};
}

}  // namespace kernelscope::live

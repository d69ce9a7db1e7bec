// kernelscope sweep: times a version at each block shape.
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/timings.hpp"

namespace kernelscope::cli {
namespace {

using pipeline::Measurement;
using pipeline::Settings;

// The version's own shape comes first: if that one takes too long, the rest are not worth trying.
void sweep_version(Table& table, pipeline::Meter& meter, const Subject& subject, Settings settings,
                   const pipeline::Method& method, std::optional<double> floor_us) {
  const BlockRule& rule = pipeline::version_of(settings).blocks;
  const Measurement own = meter.measure(settings, method);
  if (own.gave_up || settings.block) {
    table.add(timing_row(subject, settings, own, floor_us));
    return;
  }
  std::vector<Measurement> measurements;
  Measurement best = own;
  for (const BlockShape block : pipeline::sweep_shapes(rule)) {
    settings.block = block;
    const Measurement& measured =
        measurements.emplace_back(block == own.block ? own : meter.measure(settings, method));
    if (!measured.gave_up && measured.timing.median_us < best.timing.median_us) best = measured;
  }
  for (const Measurement& measured : measurements) {
    settings.block = measured.block;
    Row row = timing_row(subject, settings, measured, floor_us);
    if (!measured.gave_up) row.emplace("speedup", own.timing.median_us / measured.timing.median_us);
    const bool is_own = measured.block == own.block;
    if (measured.block == best.block)
      row.emplace("note", is_own ? "default and fastest" : "fastest");
    if (is_own) row.emplace("note", "default");
    table.add(row);
  }
}

int sweep(TimingOptions& options) {
  if (options.trial.only == Memory::host) {
    throw ArgumentError("a CPU version has no block shape to sweep; use bench");
  }
  options.trial.only = Memory::device;
  if (options.trial.version.kernel.empty()) options.trial.version.kernel = "tuned";
  Trial trial(options.trial);
  Table table(options.trial.format, timing_columns_and({{"speedup", "vs default", 10, 2}}));
  table.caption(options.describe(trial));
  trial.for_each_subject([&](const Subject& subject, const auto& ladder, pipeline::Chain& chain) {
    const pipeline::Method method = options.method(subject);
    pipeline::Meter meter(chain);
    std::optional<double> floor_us;
    if (method.repeats > 1) floor_us = meter.measure_floor(subject.settings, method).median_us;
    table.caption(subject.describe() + (floor_us ? "; floor " + duration_text(*floor_us) : ""));
    for (const Settings& settings : ladder) {
      sweep_version(table, meter, subject, settings, method, floor_us);
    }
  });
  table.finish();
  return exit_success;
}

}  // namespace

void add_sweep(Program& program) {
  const auto options = std::make_shared<TimingOptions>();
  Command command = program.add({"sweep",
                                 "Time a GPU version at each block shape",
                                 {"all", "blur photo.jpg --kernel naive --format csv",
                                  "sobel --kernel my_sobel.cu --size 1920x1080"}},
                                [options] { return sweep(*options); });
  options->add_to(command, "tuned");
}

}  // namespace kernelscope::cli

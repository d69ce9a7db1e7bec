// kernelscope bench: times the versions of an operation beside its floor.
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/timings.hpp"

namespace kernelscope::cli {
namespace {

using pipeline::Measurement;
using pipeline::Settings;

std::vector<Column> bench_columns(bool with_stages) {
  std::vector<Column> columns{{"speedup", "vs naive", 8, 2},
                              {"workspace_bytes", "", 0, 0},
                              {"workspace_per_pixel", "work B/px", 9, 2},
                              {"startup_us", "", 0, 0},
                              {"upload_us", "", 0, 1},
                              {"download_us", "", 0, 1}};
  if (with_stages) {
    columns.insert(columns.end(), {{"stage", "stage", 14},
                                   {"launches", "launches", 8, 0},
                                   {"registers", "regs", 4, 0},
                                   {"shared_bytes", "shared", 6, 0},
                                   {"occupancy", "occupancy", 9, 2}});
  }
  return timing_columns_and(columns);
}

void add_stage_rows(Table& table, const Row& identity, const Measurement& measurement) {
  for (std::size_t i = 0; i < measurement.stages.size(); ++i) {
    const pipeline::StageTime& stage = measurement.stages[i];
    const detail::KernelFacts& facts = measurement.facts.at(i);
    const dim3 threads = stage.launch.grid.threads;
    Row row{{"block", fmt::format("{}x{}", threads.x, threads.y)},
            {"stage", stage.launch.stage},
            {"median_us", stage.total_us},
            {"launches", stage.launches},
            {"registers", facts.registers},
            {"shared_bytes", facts.shared_bytes},
            {"occupancy", facts.occupancy}};
    // In a table, the row above says whose stage it is.
    if (table.format() != TableFormat::table) row.insert(identity.begin(), identity.end());
    table.add(row);
  }
}

struct Overheads {
  std::optional<double> floor_us;
  Row cells;
  std::string caption;
};

// `settings` are those of a GPU version that has just run to its end.
Overheads measure_overheads(pipeline::Meter& meter, const Settings& settings,
                            const pipeline::Method& method, pipeline::Seconds startup) {
  const pipeline::Transfers transfers = meter.measure_transfers(method);
  const double floor_us = meter.measure_floor(settings, method).median_us;
  return {
      floor_us,
      {{"startup_us", 1e6 * startup.count()},
       {"upload_us", transfers.upload.median_us},
       {"download_us", transfers.download.median_us}},
      fmt::format("\nfloor {}; apart from the kernels, with pinned memory: upload {}, download {}",
                  duration_text(floor_us), duration_text(transfers.upload.median_us),
                  duration_text(transfers.download.median_us))};
}

void bench_subject(const TimingOptions& options, const Trial& trial, Table& table,
                   const Subject& subject, const std::vector<Settings>& ladder,
                   pipeline::Chain& chain) {
  const pipeline::Method method = options.method(subject);
  pipeline::Meter meter(chain);
  std::vector<Measurement> measurements;
  Overheads overheads;
  std::optional<double> naive_us;
  for (const Settings& settings : ladder) {
    const Measurement& measured = measurements.emplace_back(meter.measure(settings, method));
    if (measured.gave_up || !pipeline::version_of(settings).on_gpu()) continue;
    if (settings.version == "naive") naive_us = measured.timing.median_us;
    // A profiler should see the version's kernels and nothing else.
    if (!overheads.floor_us && method.repeats > 1) {
      overheads = measure_overheads(meter, settings, method, trial.gpu()->duration());
    }
  }

  table.caption(subject.describe() + overheads.caption);
  for (std::size_t i = 0; i < ladder.size(); ++i) {
    const Measurement& measured = measurements[i];
    Row row = timing_row(subject, ladder[i], measured, overheads.floor_us);
    if (naive_us && !measured.gave_up)
      row.emplace("speedup", *naive_us / measured.timing.median_us);
    row.emplace("workspace_bytes", measured.workspace_bytes);
    row.emplace("workspace_per_pixel",
                1.0 * measured.workspace_bytes / subject.input.size.pixels());
    if (pipeline::version_of(ladder[i]).on_gpu()) {
      row.insert(overheads.cells.begin(), overheads.cells.end());
    }
    table.add(row);
    if (options.stages) add_stage_rows(table, identify(subject, ladder[i]), measured);
  }
}

int bench(TimingOptions& options) {
  Trial trial(options.trial, {"naive", "tuned"});
  Table table(options.trial.format, bench_columns(options.stages));
  table.caption(options.describe(trial));
  trial.for_each_subject([&](const Subject& subject, const auto& ladder, pipeline::Chain& chain) {
    bench_subject(options, trial, table, subject, ladder, chain);
  });
  table.finish();
  return exit_success;
}

}  // namespace

void add_bench(Program& program) {
  const auto options = std::make_shared<TimingOptions>();
  Command command =
      program.add({"bench",
                   "Time every version, and the floor that memory sets",
                   {"all", "canny photo.jpg --size 3840x2160 --stages", "chain --kernel tuned",
                    "boxes mask.png --id-bits 8,16,32 --format csv", "sobel --kernel my_sobel.cu",
                    "label --kernel tuned --repeat 1"}},
                  [options] { return bench(*options); });
  options->add_to(command, "every version");
  command.flag("--stages", "Add a row for each kernel of a version", options->stages);
}

}  // namespace kernelscope::cli

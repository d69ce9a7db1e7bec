// kernelscope bench: times the versions of an operation beside its floor.
#include <fmt/format.h>

#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/trials/timings.hpp"

namespace kernelscope::cli {
namespace {

std::vector<Field> bench_columns(bool with_stages, bool is_users) {
  std::vector<Field> columns{{"speedup", is_users ? "vs first" : "vs naive", 8, 2},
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
                                   {"occupancy", "occupancy", 9, 2},
                                   {"share", "share", 5, 2}});
  }
  return timing_columns_and(columns);
}

void add_stage_rows(Printout& table, const Row& identity, const Measurement& measurement) {
  for (const KernelReport& kernel : measurement.kernels) {
    Row row{{"block", fmt::format("{}x{}", kernel.grid.threads.x, kernel.grid.threads.y)},
            {"stage", kernel.stage},
            {"median_us", kernel.total_us},
            {"launches", kernel.launches},
            {"registers", kernel.facts.registers},
            {"shared_bytes", kernel.facts.shared_bytes},
            {"occupancy", kernel.facts.occupancy},
            {"share", share_of(kernel, measurement.kernels)}};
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

Overheads measure_overheads(Meter& meter, const Subject& subject, const TimingOptions& timing,
                            Seconds startup) {
  const double floor_us = meter.floor(subject.settings, timing)->timing.median_us;
  if (subject.is_sam) return {floor_us, {}, fmt::format("\nfloor {}", duration_text(floor_us))};
  const Transfers transfers = *meter.transfers(subject.settings, timing);
  return {
      floor_us,
      {{"startup_us", 1e6 * startup.count()},
       {"upload_us", transfers.upload.median_us},
       {"download_us", transfers.download.median_us}},
      fmt::format("\nfloor {}; apart from the kernels, with pinned memory: upload {}, download {}",
                  duration_text(floor_us), duration_text(transfers.upload.median_us),
                  duration_text(transfers.download.median_us))};
}

void bench_subject(const BenchOptions& options, const Lineup& lineup, Printout& table,
                   const Subject& subject, std::vector<Trial>& ladder, Meter& meter) {
  const TimingOptions timing = options.timing(subject);
  meter.time(ladder, timing);
  std::optional<double> naive_us;
  Overheads overheads;
  for (const Trial& trial : ladder) {
    if (!trial.measured || !trial.version().on_gpu()) continue;
    const bool is_unit = lineup.has_users_ladder() ? trial.settings.last().user_kernel->rung == 0
                                                   : trial.version().name == "naive";
    if (is_unit) naive_us = trial.measured->timing.median_us;
    // A profiler should see the version's kernels and nothing else.
    if (!overheads.floor_us && timing.method.warm_up) {
      overheads = measure_overheads(meter, subject, timing, lineup.gpu()->duration());
    }
  }

  table.caption(subject.describe() + overheads.caption);
  for (const Trial& trial : ladder) {
    Row row = timing_row(subject, trial, overheads.floor_us);
    if (trial.version().on_gpu()) row.insert(overheads.cells.begin(), overheads.cells.end());
    if (trial.measured && !trial.is_wrong()) {
      if (naive_us) row.emplace("speedup", *naive_us / trial.measured->timing.median_us);
    }
    if (trial.measured && !subject.is_sam) {
      row.emplace("workspace_bytes", trial.workspace_bytes);
      row.emplace("workspace_per_pixel",
                  1.0 * trial.workspace_bytes / subject.input.pixels.pixels());
    }
    table.add(row);
    if (trial.measured && options.stages)
      add_stage_rows(table, identify(subject, trial), *trial.measured);
  }
}

int bench(BenchOptions& options) {
  Lineup lineup(options.lineup, {"naive", "tuned"});
  Printout table(options.lineup.format, bench_columns(options.stages, lineup.has_users_ladder()));
  table.caption(options.describe(lineup));
  const int status =
      lineup.for_each_subject([&](const Subject& subject, auto& ladder, Meter& meter) {
        bench_subject(options, lineup, table, subject, ladder, meter);
      });
  table.finish();
  return status;
}

}  // namespace

void add_bench(Program& program) {
  const auto options = std::make_shared<BenchOptions>(true);
  Command command =
      program.add({"bench",
                   "Time every version, and the floor that memory sets",
                   {"all", "canny photo.jpg --size 3840x2160 --stages", "chain --kernel tuned",
                    "boxes mask.png --id-bits 8,16,32 --format csv", "sobel --kernel my_sobel.cu",
                    "median.cu --set size=7", "label --kernel tuned --repeat 1", "label --batch 64",
                    "sam --batch 64 --kernel tuned"}},
                  [options] { return bench(*options); });
  options->add_to(command, "every version");
  command.flag("--stages", "Add a row for each kernel of a version", options->stages);
}

}  // namespace kernelscope::cli

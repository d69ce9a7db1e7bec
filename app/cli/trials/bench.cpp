// kernelscope bench: times the versions of an operation beside its floor.
#include <fmt/format.h>

#include <algorithm>

#include "app/cli/arguments/values.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/cli/trials/baseline.hpp"
#include "app/cli/trials/timings.hpp"

namespace kernelscope::cli {
namespace {

std::vector<Field> bench_columns(bool with_stages, bool is_users, bool has_baseline) {
  std::vector<Field> columns{{"speedup", is_users ? "vs first" : "vs naive", 8, 2},
                             {"workspace_bytes", "", 0, 0},
                             {"workspace_per_pixel", "work B/px", 9, 2},
                             {"startup_us", "", 0, 0},
                             {"upload_us", "", 0, 1},
                             {"download_us", "", 0, 1}};
  if (has_baseline) {
    columns.insert(columns.end(), {{"baseline_us", "baseline", 9, 2},
                                   {"change_percent", "change %", 8, 1},
                                   {"noise_percent", "noise %", 7, 1}});
  }
  if (with_stages) {
    columns.insert(columns.end(), {{"stage", "stage", 14},
                                   {"launches", "launches", 8, 0},
                                   {"registers", "regs", 4, 0},
                                   {"shared_bytes", "shared", 6, 0},
                                   {"occupancy", "occupancy", 9, 2},
                                   {"share", "share", 5, 2}});
  }
  columns = timing_columns_and(columns);
  for (const std::string_view key : {"gpu", "driver", "cache", "input", "checksum", "values"})
    columns.push_back({key});
  return columns;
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

// The cells by which a later run knows whether these timings can be its baseline.
Row circumstances(const TimedWork& work, const BenchOptions& options, const Lineup& lineup) {
  Row cells{{"input", work.input},
            {"checksum", work.checksum},
            {"values", work.values},
            {"cache", options.warm || options.repeats == 1 ? "warm" : "cold"}};
  if (lineup.gpu() != nullptr) {
    cells.insert(
        {{"gpu", current_device().name},
         {"driver", fmt::format("{} (CUDA {})", driver::release(), driver_cuda_version())}});
  }
  return cells;
}

void bench_subject(const BenchOptions& options, const Lineup& lineup, BaselineCheck& baseline,
                   Printout& table, const Subject& subject, std::vector<Trial>& ladder,
                   Meter& meter) {
  const TimingOptions timing = options.timing(subject);
  const TimedWork work = timed_work(subject.name, subject.settings, subject.source,
                                    subject.input.pixels, checksum_of(subject.input));
  const Row common = circumstances(work, options, lineup);
  baseline.take_up(work, common);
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

  table.caption(subject.describe() + overheads.caption + baseline.caption());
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
    row.insert(common.begin(), common.end());
    row.merge(baseline.compare(subject.name, trial));
    table.add(row);
    if (trial.measured && options.stages) {
      Row identity = identify(subject, trial);
      identity.insert(common.begin(), common.end());
      add_stage_rows(table, identity, *trial.measured);
    }
  }
}

int bench(BenchOptions& options) {
  BaselineCheck baseline(options.baseline, options.most_slowdown);
  Lineup lineup(options.lineup, {"naive", "tuned"});
  Printout table(options.lineup.format, bench_columns(options.stages, lineup.has_users_ladder(),
                                                      !options.baseline.empty()));
  table.caption(options.describe(lineup));
  const int status =
      lineup.for_each_subject([&](const Subject& subject, auto& ladder, Meter& meter) {
        bench_subject(options, lineup, baseline, table, subject, ladder, meter);
      });
  table.finish();
  return baseline.passes() ? status : exit_failure;
}

}  // namespace

void add_bench(Program& program) {
  const auto options = std::make_shared<BenchOptions>(true);
  Command command = program.add(
      {"bench",
       "Time every version, and the floor that memory sets",
       {"all", "canny photo.jpg --size 3840x2160 --stages", "chain --kernel tuned",
        "boxes mask.png --id-bits 8,16,32 --format csv", "sobel --kernel my_sobel.cu",
        "median.cu --set size=7", "median.cu --baseline old.json --slower-than 5",
        "label --kernel tuned --repeat 1", "label --batch 64", "sam --batch 64 --kernel tuned"}},
      [options] { return bench(*options); });
  options->add_to(command, "every version");
  command.flag("--stages", "Add a row for each kernel of a version", options->stages);
  command.option("--baseline", "OLD.json", "Show each change since that run of --format json",
                 options->baseline);
  command.option("--slower-than", "PERCENT",
                 "Exit with 1 if a version has slowed by more, and by more than its noise",
                 [options](const auto& text) {
                   options->most_slowdown =
                       parse_number(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
                   if (options->most_slowdown < 0) refuse_value(text, "0 or more");
                 });
}

}  // namespace kernelscope::cli

#include "app/cli/trials/timings.hpp"

#include <fmt/format.h>

#include "app/cli/arguments/values.hpp"
#include "app/cli/console.hpp"

namespace kernelscope::cli {

void BenchOptions::add_to(Command& command, const std::string& default_kernels) {
  lineup.add_to(command, default_kernels);
  command.option(
      "--repeat", "N",
      fmt::format("Runs to time; 1 makes one plain run, for a profiler [{}, or fewer if slow]",
                  Method{}.repeats),
      [this](const auto& text) { repeats = parse_int(text, 1); });
  command.flag("--warm", "Leave the GPU's L2 cache warm between runs", warm);
}

TimingOptions BenchOptions::timing(const Subject& subject) const {
  Method method = repeats == 1 ? plain_run : Method{.cold_cache = !warm};
  method.with_kernels = stages;
  if (repeats) {
    method.repeats = *repeats;
    method.budget = lineup.patience;
  }
  return {.method = method,
          .patience = lineup.patience,
          .workload = subject.workload,
          .checks_timed = repeats != 1};
}

std::string BenchOptions::describe(const Lineup& started) const {
  const std::string_view runs = repeats == 1 ? "one plain run" : "medians after a warm-up";
  if (started.gpu() == nullptr) return fmt::format("CPU only: {}, by the wall clock", runs);
  const DeviceFacts gpu = current_device();
  return fmt::format("{} (sm_{}): {}{}; CUDA started in {}", gpu.name, gpu.architecture, runs,
                     repeats == 1 ? "" : fmt::format(", {} L2 cache", warm ? "warm" : "cold"),
                     duration_text(1e6 * started.gpu()->duration().count()));
}

std::vector<Field> timing_columns_and(const std::vector<Field>& more) {
  std::vector<Field> columns = identity_and({{"median_us", "median us", 11, 2},
                                             {"spread_us", "spread", 8, 2},
                                             {"samples", "", 0, 0},
                                             {"gpixel_per_s", "Gpixel/s", 8, 3},
                                             {"floor_us", "", 0, 2},
                                             {"times_floor", "x floor", 8, 2}});
  columns.insert(columns.end(), more.begin(), more.end());
  columns.push_back({"note", " "});
  return columns;
}

Row timing_row(const Subject& subject, const Trial& trial, std::optional<double> floor_us) {
  Row row = identify(subject, trial);
  if (floor_us) row.emplace("floor_us", *floor_us);
  if (trial.trouble == Trouble::too_slow) {
    row.emplace("note", "gave up: too slow");
    print_notice(fmt::format("gave up on {} {}: one run takes longer than --timeout", subject.name,
                             row.at("kernel").text));
  }
  if (!trial.measured) {
    row.emplace("note", trial.failure);
    return row;
  }
  if (trial.is_wrong()) row.emplace("note", "wrong: " + trial.check->description);
  const Timing& timing = trial.measured->timing;
  if (timing.includes_host_waits()) row.emplace("note", host_waits_note);
  row.insert({{"median_us", timing.median_us},
              {"spread_us", timing.spread_us},
              {"samples", timing.samples},
              {"gpixel_per_s",
               trial.rated_size.pixels() * subject.input.pixels.count / (1e3 * timing.median_us)}});
  if (floor_us) row.emplace("times_floor", timing.median_us / *floor_us);
  return row;
}

}  // namespace kernelscope::cli

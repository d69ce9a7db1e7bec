// What bench and sweep share: the method's options, and measurements as rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/trials/lineup.hpp"
#include "app/measure/meter.hpp"

namespace kernelscope::cli {

struct BenchOptions {
  explicit BenchOptions(bool is_bench = false)
      : lineup{.subjects = {{.generated_size = {3840, 2160},
                             .takes_batches = is_bench,
                             .takes_sam = is_bench}},
               .patience = TimingOptions{}.patience} {}

  LineupOptions lineup;
  std::optional<int> repeats;
  bool warm = false;
  bool stages = false;
  std::string baseline;
  std::optional<double> most_slowdown;  // in percent

  void add_to(Command& command, const std::string& default_kernels);
  [[nodiscard]] TimingOptions timing(const Subject& subject) const;

  // The GPU, its start-up time and the method, in a line.
  [[nodiscard]] std::string describe(const Lineup& started) const;
};

// The identity's columns, the timing's, and then these.
std::vector<Field> timing_columns_and(const std::vector<Field>& more);

// Also says, on standard error, if the version was given up on.
Row timing_row(const Subject& subject, const Trial& trial, std::optional<double> floor_us);

}  // namespace kernelscope::cli

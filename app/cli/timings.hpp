// What bench and sweep share: the method's options, and measurements as rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/trial.hpp"
#include "app/pipeline/measure.hpp"

namespace kernelscope::cli {

struct TimingOptions {
  TrialOptions trial{.subjects = {{3840, 2160}, false}, .patience = pipeline::Method{}.patience};
  std::optional<int> repeats;
  bool warm = false;
  bool stages = false;

  void add_to(Command& command, const std::string& default_kernels);
  [[nodiscard]] pipeline::Method method(const Subject& subject) const;

  // The GPU, its start-up time and the method, in a line.
  [[nodiscard]] std::string describe(const Trial& started) const;
};

// The identity's columns, the timing's, and then these.
std::vector<Column> timing_columns_and(const std::vector<Column>& more);

// Also says, on standard error, if the version was given up on.
Row timing_row(const Subject& subject, const pipeline::Settings& settings,
               const pipeline::Measurement& measurement, std::optional<double> floor_us);

}  // namespace kernelscope::cli

// bench --baseline: each version's change since a saved run, and whether any has slowed too much.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/trials/printout.hpp"
#include "app/measure/saved_bench.hpp"
#include "app/measure/trial.hpp"

namespace kernelscope::cli {

// With no path, it adds nothing and always passes.
class BaselineCheck {
 public:
  BaselineCheck(const std::string& path, std::optional<double> most_slowdown);

  // Before a subject is timed, with its rows' `gpu` and `cache`. Throws an ArgumentError if the
  // baseline is of other work.
  void take_up(const TimedWork& work, const Row& circumstances);

  // A line for above the rows, after a line break.
  [[nodiscard]] const std::string& caption() const { return caption_; }

  // The cells of a trial of that subject.
  Row compare(std::string_view op, const Trial& trial);

  // Says why not, on standard error.
  [[nodiscard]] bool passes() const;

 private:
  std::optional<SavedBench> saved_;
  std::optional<double> most_slowdown_;
  SavedBench::Baseline baseline_;
  std::string caption_;
  int compared_ = 0;
  std::vector<std::string> slowdowns_;
};

}  // namespace kernelscope::cli

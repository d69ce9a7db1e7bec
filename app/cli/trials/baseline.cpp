#include "app/cli/trials/baseline.hpp"

#include <fmt/format.h>

#include "app/cli/console.hpp"

namespace kernelscope::cli {

BaselineCheck::BaselineCheck(const std::string& path, std::optional<double> most_slowdown)
    : most_slowdown_(most_slowdown) {
  if (most_slowdown && path.empty()) throw ArgumentError("--slower-than needs --baseline");
  if (!path.empty()) saved_.emplace(path);
}

void BaselineCheck::take_up(const TimedWork& work, const Row& circumstances) {
  if (!saved_) return;
  baseline_ = saved_->baseline_for(work);
  caption_ = "\nagainst " + saved_->path();
  const auto gpu = circumstances.find("gpu");
  if (gpu == circumstances.end() || baseline_.gpu.empty()) return;
  if (baseline_.gpu != gpu->second.text) caption_ += ", from another GPU: " + baseline_.gpu;
  if (baseline_.cache != circumstances.at("cache").text)
    caption_ += fmt::format(", which had a {} cache", baseline_.cache);
}

Row BaselineCheck::compare(std::string_view op, const Trial& trial) {
  if (!saved_) return {};
  const std::string_view version = trial.version().name;
  const auto before = baseline_.timings.find(version);
  if (before == baseline_.timings.end()) return {{"note", "not in the baseline"}};
  Row cells{{"baseline_us", before->second.median_us}};
  if (trial.trouble == Trouble::too_slow)
    slowdowns_.push_back(fmt::format("{} {} is now too slow to be timed", op, version));
  if (!trial.measured || trial.is_wrong()) return cells;
  ++compared_;
  const auto [change, noise] = TimeChange(before->second, trial.measured->timing);
  const bool is_noise = within_noise(before->second, trial.measured->timing);
  cells.insert({{"change_percent", change},
                {"noise_percent", noise},
                {"note", is_noise     ? "within the noise"
                         : change > 0 ? "slower"
                                      : "faster"}});
  if (!is_noise && change > most_slowdown_.value_or(0)) {
    slowdowns_.push_back(fmt::format("{} {} is {:.1f}% slower than in {}, with a noise of {:.1f}%",
                                     op, version, change, saved_->path(), noise));
  }
  return cells;
}

bool BaselineCheck::passes() const {
  if (!most_slowdown_) return true;
  for (const std::string& slowdown : slowdowns_) print_notice(slowdown);
  if (compared_ == 0)
    print_notice("no version that was timed is in the baseline, so none was judged");
  return slowdowns_.empty() && compared_ > 0;
}

}  // namespace kernelscope::cli

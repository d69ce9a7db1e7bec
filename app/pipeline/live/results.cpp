#include "app/pipeline/live/results.hpp"

namespace kernelscope::live {

std::optional<std::int64_t> Snapshot::count() const {
  if (kind() == Kind::table) return std::ssize(table.boxes);
  return kind() == Kind::ids ? std::optional(figures.at("count")) : std::nullopt;
}

std::optional<std::uint32_t> Snapshot::background_after(Operation step) const {
  const bool is_the_masks =
      describe(step).output == Kind::table && !steps.contains(Operation::label);
  return is_the_masks ? background_of(request.settings) : 0;
}

std::optional<Timing> Survey::earlier_timing(const Version& version) const {
  const auto found = earlier.find({version.operation, std::string(version.name)});
  return found == earlier.end() ? std::nullopt : std::optional(found->second);
}

bool same_values(const Settings& a, const Settings& b, Operation last) {
  if (a.input != b.input || a[last].values != b[last].values) return false;
  for (const Operation step : pipeline::chain_order()) {
    if (step == last) break;
    if (runs(a, step) != runs(b, step) || (runs(a, step) && a[step].values != b[step].values))
      return false;
  }
  return true;
}

std::vector<Operation> working_steps(const Settings& chain, const Image& image) {
  std::vector<Operation> steps;
  for (const pipeline::Step& step : launched(chain)) {
    if (!passes_through(chain, step.operation(), *image.pixels)) steps.push_back(step.operation());
  }
  return steps;
}

}  // namespace kernelscope::live

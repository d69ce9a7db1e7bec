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

decltype(Survey::save_before) timings_of_save_before(const Request& request, const Survey& last) {
  const Request& before = last.request;
  if (!request.kernel || !before.kernel || request.image != before.image ||
      request.kernel->file->path != before.kernel->file->path ||
      request.chosen() != before.chosen() ||
      !same_values(request.settings, before.settings, request.chosen())) {
    return {};
  }
  if (request.kernel->file == before.kernel->file) return last.save_before;
  decltype(Survey::save_before) timings;
  for (const Trial& rung : last.ladder) {
    if (rung.settings.last().user_kernel && rung.measured && !rung.is_wrong())
      timings.emplace(rung.version().name, rung.measured->timing);
  }
  return timings;
}

bool same_values(const Settings& a, const Settings& b, Operation last) {
  const auto values_up_to_last = [&](const Settings& settings) {
    std::vector<Values> all;
    for (const pipeline::Step& step : settings.steps) {
      const bool is_last = step.operation() == last;
      if (is_last || runs(settings, step.operation())) all.push_back(step.values);
      if (is_last) break;
    }
    return all;
  };
  return a.input == b.input && values_up_to_last(a) == values_up_to_last(b);
}

std::vector<Operation> working_steps(const Settings& chain, const Image& image) {
  std::vector<Operation> steps;
  for (const pipeline::Step& step : launched(chain)) {
    if (!passes_through(chain, step.operation(), *image.pixels)) steps.push_back(step.operation());
  }
  return steps;
}

}  // namespace kernelscope::live

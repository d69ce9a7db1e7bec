#include "app/live/results.hpp"

#include <algorithm>

namespace kernelscope::live {

std::optional<std::int64_t> Snapshot::count() const {
  if (kind() == Kind::table) return std::ssize(table.boxes);
  if (kind() != Kind::ids || !figures.contains(request.chosen())) return std::nullopt;
  return figures.at(request.chosen()).at("count");
}

std::optional<std::uint32_t> Snapshot::background_after(StepId step) const {
  const Settings& chain = request.settings;
  return runs(chain, step) && keeps_masks_ids(until(chain, step)) ? background_of(request.settings)
                                                                  : 0;
}

std::optional<Timing> Survey::earlier_timing(StepId step, const Version& version) const {
  const auto found = earlier.find({step, std::string(version.name)});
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

bool same_values(const Settings& a, const Settings& b, StepId last) {
  return a.input == b.input && runs(a, last) && runs(b, last) &&
         std::ranges::equal(until(a, last).steps, until(b, last).steps, {}, &Step::values,
                            &Step::values);
}

}  // namespace kernelscope::live

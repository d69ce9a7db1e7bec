#include "app/viewer/ui.hpp"

#include <algorithm>

namespace kernelscope::viewer {
namespace {

Reading reading_in(const Ui& ui, std::vector<live::Trial> live::Survey::* list,
                   const Version& version) {
  const live::Survey* survey = ui.results.survey.get();
  const auto& image = ui.state.image;
  if (survey == nullptr || !image || survey->request.image->size() != image->size()) return {};
  const Operation operation = version.operation;
  const auto trial = std::ranges::find(survey->*list, &version,
                                       [](const live::Trial& each) { return &each.version(); });
  const bool current = trial != (survey->*list).end() && survey->request.image == image &&
                       survey->request.retimings == ui.state.retimings &&
                       live::same_values(trial->settings, ui.state.chain, operation);
  if (!current) return {survey->earlier_timing(version)};
  return {trial->measured ? trial->measured->timing : survey->earlier_timing(version),
          trial->measured.has_value(), trial->check, trial->failure};
}

}  // namespace

const live::Timings* Ui::timings() const {
  const auto& timings = results.timings;
  if (!timings) return nullptr;
  const Version& timed = version_of(timings->settings);
  const Version& chosen = state.version();
  return timed.operation == chosen.operation && timed.name == chosen.name ? &*timings : nullptr;
}

const live::Survey* Ui::survey() const {
  const live::Survey* survey = results.survey.get();
  const bool current = survey != nullptr && survey->request.chosen() == state.operation() &&
                       state.image && survey->request.image->size() == state.image->size();
  return current ? survey : nullptr;
}

const live::Verdict* Ui::verdict() const {
  const auto& verdict = results.verdict;
  return verdict && results.snapshot && verdict->snapshot.lock() == results.snapshot ? &*verdict
                                                                                     : nullptr;
}

const live::Trial* Ui::traced() const {
  const live::Trial* trial =
      state.trace.is_open && results.failure.empty() ? results.traced.get() : nullptr;
  if (trial == nullptr || &trial->version() != &state.version() || !state.image) return nullptr;
  return !trial->trace || trial->trace->image == state.image->size() ? trial : nullptr;
}

const trace::Trace* Ui::trace() const {
  return traced() != nullptr ? traced()->trace.get() : nullptr;
}

const trace::Trace* Ui::trace_of(const Version& version) const {
  if (&version == &state.version()) return trace();
  if (!state.trace.is_open || survey() == nullptr) return nullptr;
  for (const live::Trial& rung : survey()->traces) {
    if (&rung.version() == &version) return rung.trace.get();
  }
  return nullptr;
}

std::optional<double> Ui::floor_us() const {
  if (survey() == nullptr || !survey()->floor) return {};
  return survey()->floor->timing.median_us;
}

const KernelReport* Ui::main_kernel() const {
  return timings() == nullptr ? nullptr : pipeline::shaped_kernel(timings()->kernels);
}

Reading Ui::rung(const Version& version) const {
  Reading reading = reading_in(*this, &live::Survey::ladder, version);
  if (&version != &state.version()) return reading;
  if (!results.failure.empty()) return {.failure = results.failure};
  if (timings() == nullptr) return reading;
  // The ladder checks a timed run, which may be wrong where the one on show is right.
  const bool keeps_check = verdict() == nullptr ||
                           (reading.check && reading.check->any() && !verdict()->difference.any() &&
                            state.block() == version.blocks.preferred);
  return {timings()->timing, true, keeps_check ? reading.check : verdict()->difference};
}

Reading Ui::step(Operation operation) const {
  const Version& version = version_of(state.chain, operation);
  return operation == state.operation() ? rung(version)
                                        : reading_in(*this, &live::Survey::steps, version);
}

}  // namespace kernelscope::viewer

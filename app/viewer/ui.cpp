#include "app/viewer/ui.hpp"

#include <algorithm>

namespace kernelscope::viewer {
namespace {

Reading reading_in(const Ui& ui, std::vector<Trial> live::Survey::* list, StepId id,
                   const Version& version) {
  const live::Survey* survey = ui.results.survey.get();
  const auto& image = ui.state.image;
  if (survey == nullptr || !image || survey->request.image->size() != image->size()) return {};
  const auto trial = std::ranges::find_if(survey->*list, [&](const Trial& each) {
    return each.settings.last().id() == id && &each.version() == &version;
  });
  const bool current = trial != (survey->*list).end() && survey->request.image == image &&
                       survey->request.retimings == ui.state.retimings &&
                       live::same_values(trial->settings, ui.state.chain(), id);
  if (!current) return {survey->earlier_timing(id, version)};
  return {trial->measured ? trial->measured->timing : survey->earlier_timing(id, version),
          trial->measured.has_value(), trial->check, trial->failure, trial->shared_check};
}

}  // namespace

const live::Timings* Ui::timings() const {
  const auto& timings = results.timings;
  if (!timings) return nullptr;
  const Version& timed = version_of(timings->settings);
  const Version& chosen = state.version();
  return timings->settings.last().id() == state.shown() && timed.name == chosen.name ? &*timings
                                                                                     : nullptr;
}

const live::Survey* Ui::survey() const {
  const live::Survey* survey = results.survey.get();
  const bool current = survey != nullptr && survey->request.chosen() == state.shown() &&
                       state.image && survey->request.image->size() == state.image->size();
  return current ? survey : nullptr;
}

const live::Comparison* Ui::comparison() const {
  const auto& comparison = results.comparison;
  return comparison && results.snapshot && comparison->snapshot.lock() == results.snapshot
             ? &*comparison
             : nullptr;
}

const Trial* Ui::traced() const {
  const Trial* trial = results.failure.empty() ? results.traced.get() : nullptr;
  if (trial == nullptr || &trial->version() != &state.version() ||
      trial->settings.last().id() != state.shown() || !state.image)
    return nullptr;
  return !trial->trace || trial->trace->input == state.image->size() ? trial : nullptr;
}

const trace::Trace* Ui::trace() const {
  return state.trace.is_open && traced() != nullptr ? traced()->trace.get() : nullptr;
}

const Trial* Ui::traced_below() const {
  if (survey() == nullptr || traced() == nullptr ||
      survey()->request.settings != traced()->settings)
    return nullptr;
  const Trial* below = nullptr;
  for (const Trial& rung : survey()->traces) {
    if (&rung.version() == &state.version()) break;
    below = &rung;
  }
  return below != nullptr && below->trace && !below->is_wrong() ? below : nullptr;
}

const trace::Trace* Ui::trace_of(const Version& version) const {
  if (&version == &state.version()) return trace();
  if (!state.trace.is_open || survey() == nullptr) return nullptr;
  for (const Trial& rung : survey()->traces) {
    if (&rung.version() == &version) return rung.trace.get();
  }
  return nullptr;
}

std::optional<double> Ui::floor_us() const {
  if (survey() == nullptr || !survey()->floor) return {};
  return survey()->floor->timing.median_us;
}

const KernelReport* Ui::main_kernel() const {
  return timings() == nullptr ? nullptr : shaped_kernel(timings()->kernels);
}

Reading Ui::rung(const Version& version) const {
  Reading reading = reading_in(*this, &live::Survey::ladder, state.shown(), version);
  if (&version != &state.version()) return reading;
  if (!results.failure.empty()) return {.failure = results.failure};
  if (timings() == nullptr) return reading;
  // The ladder checks a timed run, which may be wrong where the one on show is right.
  const bool keeps_check = comparison() == nullptr || (reading.check && reading.check->any() &&
                                                       !comparison()->difference.any() &&
                                                       state.block() == version.blocks.preferred);
  // A race can depend on the block shape.
  if (state.block() != version.blocks.preferred) reading.shared_check.reset();
  if (traced() != nullptr && traced()->shared_check && traced()->settings == state.settings())
    reading.shared_check = traced()->shared_check;
  return {timings()->timing,
          true,
          keeps_check ? reading.check : comparison()->difference,
          {},
          reading.shared_check};
}

Reading Ui::step(StepId id) const {
  const Version& version = version_of(state.chains[id], state.memory);
  return id == state.shown() ? rung(version) : reading_in(*this, &live::Survey::steps, id, version);
}

const live::Snapshot* Ui::whole() const {
  if (!results.snapshot) return nullptr;
  const live::Request& request = results.snapshot->request;
  if (request.chosen() == request.chain.last().id()) return results.snapshot.get();
  const bool is_of_this_chain =
      results.whole && step_ids(results.whole->request.chain) == step_ids(request.chain);
  return is_of_this_chain ? results.whole.get() : nullptr;
}

}  // namespace kernelscope::viewer

#include "app/viewer/ui.hpp"

#include <algorithm>

#include "gpu/engine/launch_list.hpp"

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
  if (record() != nullptr) return record()->floor_us;
  if (survey() == nullptr || !survey()->floor) return {};
  return survey()->floor->timing.median_us;
}

std::optional<KernelReport> Ui::main_kernel() const {
  std::vector<KernelReport> kernels;
  const live::Snapshot* shown = results.snapshot.get();
  if (timings() != nullptr) {
    kernels = timings()->kernels;
  } else if (!state.machine.gpu && state.version().on_gpu() && shown != nullptr &&
             shown->request.chosen() == state.shown() && !state.chains[state.shown()].user_kernel) {
    const bool has_output = shown->output() && describe(state.operation()).output != Kind::table;
    kernels = detail::list_launches(state.version(), *shown->result().input,
                                    has_output ? *shown->output() : AnyView(),
                                    shown->request.settings.last().values, state.block());
  }
  return kernels.empty() ? std::nullopt : std::optional(*shaped_kernel(kernels));
}

const live::RecordedLadder* Ui::record() const {
  return survey() != nullptr && survey()->request.image == state.image ? survey()->record : nullptr;
}

const live::RecordedRung* Ui::recorded(const Version& version) const {
  if (record() == nullptr || std::ranges::count(versions(version.operation), &version) == 0)
    return nullptr;
  const auto found = record()->rungs.find(version.name);
  return found != record()->rungs.end() ? &found->second : nullptr;
}

bool Ui::is_as_recorded() const {
  return record() != nullptr && survey()->has_recorded_values &&
         state.block() == state.version().blocks.preferred;
}

Reading Ui::rung(const Version& version) const {
  if (const live::RecordedRung* rung = recorded(version)) {
    return {
        .timing = rung->timing,
        .fresh = &version == &state.version() ? is_as_recorded() : survey()->has_recorded_values,
        .is_recorded = true};
  }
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

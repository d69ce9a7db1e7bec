#include "app/viewer/state/canvas_views.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/viewer/widgets/text.hpp"

namespace kernelscope::viewer {

using Part = CanvasView::Part;

std::string title_of(CanvasView view) {
  if (view.part == Part::picture || view.part == Part::ids) {
    return view.part == Part::picture ? "Picture" : "Ids";
  }
  const Presentation& shown = presentation_of(view.step.operation);
  const std::string title = capitalised(
      view.part == Part::own ? shown.inspector.views.at(view.index).name : shown.result);
  return view.step.serial == 0 ? title : fmt::format("{} {}", title, view.step.serial + 1);
}

Kind kind_of(CanvasView view, const live::Snapshot& snapshot) {
  if (view.part == Part::output) return kind_after(snapshot.request.settings, view.step);
  if (view.part == Part::own) return Kind::magnitude;
  return view.part == Part::ids ? Kind::ids : Kind::picture;
}

std::vector<CanvasView> views_of(const live::Snapshot& snapshot) {
  const Settings& settings = snapshot.request.settings;
  std::vector<CanvasView> views;
  if (snapshot.request.image->photo || !settings.reads_ids()) views.push_back({Part::picture});
  if (settings.reads_ids()) views.push_back({Part::ids});
  for (const StepId step : step_ids(settings)) {
    for (int index = 0;
         std::cmp_less(index, presentation_of(step.operation).inspector.views.size()); ++index) {
      views.push_back({Part::own, step, index});
    }
    if (snapshot.steps.at(step).output) views.push_back({Part::output, step});
  }
  return views;
}

std::string value_text(CanvasView view, const Settings& settings, const AnyView& patch, int x,
                       int y, std::string_view between) {
  if (view.part == Part::output && describe(view.step.operation).output == Kind::other) {
    return pixel_text(patch, x, y, between);
  }
  const std::int64_t value = live::sample_at(patch, x, y);
  if (patch.channels != Channels::gray) {
    return fmt::format("{1}{0}{2}{0}{3}", between, value, live::sample_at(patch, x, y, 1),
                       live::sample_at(patch, x, y, 2));
  }
  if (view.part != Part::own) return std::to_string(value);
  return presentation_of(view.step.operation)
      .inspector.text(view.index, static_cast<std::uint32_t>(value), settings[view.step].values);
}

}  // namespace kernelscope::viewer

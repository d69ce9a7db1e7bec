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

std::string value_text(CanvasView view, const live::Snapshot& snapshot, const AnyView& patch, int x,
                       int y, std::string_view between) {
  const auto& scale = snapshot.request.image->picture.scale;
  if (view.part == Part::own) {
    return presentation_of(view.step.operation)
        .inspector.text(view.index, static_cast<std::uint32_t>(channel_at(patch, x, y)),
                        snapshot.request.settings[view.step].values);
  }
  if (view.part == Part::output && scale && patch.sample == Sample::u16) {
    // Sixteen bits hold about five digits.
    return fmt::format("{:.{}g}", scale->stored(channel_at(patch, x, y)),
                       scale->is_lossless ? 10 : 5);
  }
  const std::string text = pixel_text(patch, x, y, between);
  // A picture's alpha takes no part.
  const bool drops_alpha = channel_count(patch.channels) == 4 && view.part == Part::picture;
  return drops_alpha ? text.substr(0, text.rfind(between)) : text;
}

}  // namespace kernelscope::viewer

#include "app/viewer/state/on_show.hpp"

#include <algorithm>

namespace kernelscope::viewer {
namespace {

bool is_plotted(const live::Snapshot& snapshot, CanvasView view) {
  return view.part == CanvasView::Part::output && snapshot.steps.at(view.step).is_array();
}

// Of a user's step.
bool launches_over_input(const Step& step) {
  const user_kernel::Plan& plan = step.user_kernel->file->plan;
  return std::ranges::any_of(
      user_kernel::directives_of(plan, step.user_kernel->rung), [&](const auto& launch) {
        const auto [width, height] = launch.geometry.over;
        return user_kernel::has_inputs_size(plan, {.width = width, .height = height});
      });
}

}  // namespace

const Box* find_box(const live::Snapshot& snapshot, std::optional<std::uint32_t> id) {
  if (!id) return nullptr;
  const auto found = std::ranges::lower_bound(snapshot.table.boxes, *id, {}, &Box::id);
  return found != snapshot.table.boxes.end() && found->id == *id ? &*found : nullptr;
}

const live::Snapshot* pinned_on_show(const State& state, const live::Snapshot& snapshot) {
  if (!state.display.wiping || !state.display.wipes_pinned || !state.pinned) return nullptr;
  const live::Image& pinned = *state.pinned->request.image;
  const live::Image& image = *snapshot.request.image;
  const auto& last = state.pinned->result();
  return last.painted() && pinned.size() == image.size() && pinned.wanted.crop == image.wanted.crop
             ? state.pinned.get()
             : nullptr;
}

live::Layer picture_of(const live::Snapshot& snapshot) {
  const live::Image& image = *snapshot.request.image;
  return image.is_mask() ? image.photo : snapshot.input;
}

CanvasView shown_view(const State& state, const live::Snapshot& snapshot) {
  const std::vector<CanvasView> views = views_of(snapshot);
  // An output of another shape gives way to what lies on the input.
  const bool draws_blocks = state.display.block_grid || (state.trace.is_open && state.trace.heat);
  const bool gives_way =
      is_plotted(snapshot, views.back())
          ? state.trace.is_open || draws_blocks || state.draws_crop
          : snapshot.output()->size != snapshot.input->size &&
                (state.draws_crop ||
                 (draws_blocks && launches_over_input(snapshot.request.settings.last())));
  const CanvasView usual = views[views.size() - (gives_way ? 2 : 1)];
  const auto chosen = std::ranges::find(views, state.display.view.value_or(usual));
  return chosen != views.end() ? *chosen : views.back();
}

CanvasView wiped_view(const State& state, const live::Snapshot& snapshot) {
  const std::vector<CanvasView> views = views_of(snapshot);
  const auto chosen = std::ranges::find(views, state.display.wipe_view);
  return chosen != views.end() && !is_plotted(snapshot, *chosen) ? *chosen : views.front();
}

live::Layer layer_of(const live::Snapshot& snapshot, CanvasView view) {
  using Part = CanvasView::Part;
  const live::Layer& stored = snapshot.request.image->backdrop().stored;
  if (view.part == Part::picture) return stored ? stored : picture_of(snapshot);
  if (view.part == Part::ids) return snapshot.input;
  const live::StepResult& step = snapshot.steps.at(view.step);
  return view.part == Part::own ? step.cells : step.output;
}

live::Layer painted_layer_of(const live::Snapshot& snapshot, CanvasView view) {
  if (view.part == CanvasView::Part::picture) return picture_of(snapshot);
  return view.part == CanvasView::Part::output ? snapshot.steps.at(view.step).painted()
                                               : layer_of(snapshot, view);
}

std::optional<std::uint32_t> background_in(const live::Snapshot& snapshot, CanvasView view) {
  return view.part == CanvasView::Part::ids ? background_of(snapshot.request.settings)
                                            : snapshot.background_after(view.step);
}

bool draws_outlines(const State& state, const live::Snapshot& snapshot) {
  return state.display.marks_of(snapshot.request.operation()).outline && !state.display.removed;
}

float mark_opacity(const State& state, const live::Snapshot& snapshot) {
  return opacity_of(state, snapshot, !edges_step(snapshot.request.settings));
}

float opacity_of(const State& state, const live::Snapshot& snapshot, bool filled) {
  if (!state.display.over_picture || !picture_of(snapshot)) return 1;
  const float opacity = static_cast<float>(state.display.opacity) / 100;
  return filled ? opacity * opacity : opacity;
}

}  // namespace kernelscope::viewer

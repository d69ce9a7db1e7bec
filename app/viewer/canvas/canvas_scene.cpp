// Which layers, in which looks, show a view.
#include "app/io/output/overlay.hpp"
#include "app/viewer/canvas/canvas.hpp"

namespace kernelscope::viewer {
namespace {

using Tint = std::array<float, 4>;

Tint gray(float level) { return {level, level, level, 1}; }

Tint mark_tint(float opacity) {
  constexpr io::Color green = io::edge_color;
  return {green.r / 255.0F, green.g / 255.0F, green.b / 255.0F, opacity};
}

Coat coat_of(const live::Snapshot& snapshot, CanvasView view, Look look, Tint tint = gray(1)) {
  const live::Layer layer = painted_layer_of(snapshot, view);
  // A step that changes nothing shares the texture of what it was given.
  for (const CanvasView earlier : views_of(snapshot)) {
    if (painted_layer_of(snapshot, earlier) == layer)
      return {layer, slot_of(earlier), look, tint, view, background_in(snapshot, view)};
  }
  return {};
}

Coat picture_coat(const State& state, const live::Snapshot& snapshot, CanvasView view,
                  Tint tint = gray(1)) {
  Coat coat = coat_of(snapshot, view, Look::picture, tint);
  if (coat.layer->sample == Sample::u16)
    coat.contrast = snapshot.request.image->backdrop().contrast(state.contrast.range);
  return coat;
}

// Under the result, the chain's first objects: what shows of them is what later steps removed.
std::optional<Coat> removed_coat(const live::Snapshot& snapshot, const Coat& top) {
  for (const CanvasView first : views_of(snapshot)) {
    const Kind kind = kind_of(first, snapshot);
    if (kind != Kind::mask && kind != Kind::ids) continue;
    if (layer_of(snapshot, first) == top.layer || top.look == Look::cells) break;
    return coat_of(snapshot, first, Look::plain_ids, {0.62F, 0.65F, 0.72F, 0.55F});
  }
  return std::nullopt;
}

// A result over the picture, which is dimmed so that it stands out, or else over black.
std::vector<Coat> overlay_coats(const State& state, const live::Snapshot& snapshot, CanvasView view,
                                Look look) {
  const bool over_picture = state.display.over_picture && picture_of(snapshot);
  const float opacity = opacity_of(state, snapshot, false);
  Tint tint = mark_tint(opacity);
  if (look == Look::ids)
    tint = {1, 1, 1, opacity_of(state, snapshot, !draws_outlines(state, snapshot))};
  if (look == Look::marks) tint = over_picture ? mark_tint(mark_opacity(state, snapshot)) : gray(1);
  Coat top = coat_of(snapshot, view, look, tint);
  top.marks_cuts = look == Look::ids && runs(snapshot.request.settings, Operation::watershed);
  std::vector<Coat> coats{over_picture
                              ? picture_coat(state, snapshot, {}, gray(1 - 0.35F * opacity))
                              : Coat{top.layer, top.slot, Look::black}};
  if (const auto removed = state.display.removed ? removed_coat(snapshot, top) : std::nullopt) {
    coats.push_back(*removed);
  }
  coats.push_back(top);
  return coats;
}

std::vector<Coat> coats_of(const State& state, const live::Snapshot& snapshot, CanvasView view) {
  if (view.part == CanvasView::Part::own) {
    if (presentation_of(view.step.operation).inspector.views.at(view.index).sparse)
      return overlay_coats(state, snapshot, view, Look::cells);
    return {coat_of(snapshot, view, Look::cells)};
  }
  switch (kind_of(view, snapshot)) {
    case Kind::magnitude:
      return {coat_of(snapshot, view, Look::peaks)};
    case Kind::distance:
      return {coat_of(snapshot, view, Look::distances)};
    case Kind::mask:
      return overlay_coats(state, snapshot, view, Look::marks);
    case Kind::table:
      if (const auto edges = edges_step(snapshot.request.settings)) {
        return overlay_coats(state, snapshot, {CanvasView::Part::output, *edges}, Look::marks);
      }
      [[fallthrough]];
    case Kind::ids:
      return overlay_coats(state, snapshot, view, Look::ids);
    default:
      return {picture_coat(state, snapshot, view)};
  }
}

bool has_boxes(const State& state, const live::Snapshot& snapshot, Kind shown) {
  return shown == Kind::table && state.display.marks_of(snapshot.request.operation()).boxes;
}

}  // namespace

Side pinned_side(const State& state, int right) {
  const live::Snapshot& pinned = *state.pinned;
  Side side{0, right, coats_of(state, pinned, views_of(pinned).back()),
            has_boxes(state, pinned, pinned.kind()) ? state.pinned : nullptr};
  for (Coat& coat : side.coats) coat.slot += pinned_slots;
  return side;
}

Side side_for(const Ui& ui, CanvasView view, int left, int right) {
  const live::Snapshot& snapshot = *ui.results.snapshot;
  Side side{left, right, coats_of(ui.state, snapshot, view),
            has_boxes(ui.state, snapshot, kind_of(view, snapshot)) ? ui.results.snapshot : nullptr};
  if (ui.comparison() != nullptr && ui.comparison()->wrong && view == views_of(snapshot).back()) {
    side.coats.push_back({ui.comparison()->wrong, wrong_slot, Look::marks, {1, 0.15F, 0.35F, 1}});
  }
  return side;
}

}  // namespace kernelscope::viewer

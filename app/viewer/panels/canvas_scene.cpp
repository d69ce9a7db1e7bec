// Which layers, in which looks, show a stage.
#include "app/io/overlay.hpp"
#include "app/viewer/panels/canvas.hpp"

namespace kernelscope::viewer {
namespace {

using live::Plane;
using Tint = std::array<float, 4>;

Tint gray(float level) { return {level, level, level, 1}; }

Tint edge_tint(float opacity) {
  constexpr io::Color green = io::edge_color;
  return {green.r / 255.0F, green.g / 255.0F, green.b / 255.0F, opacity};
}

Coat coat_of(const live::Frame& frame, Plane plane, Look look, Tint tint = gray(1)) {
  return {frame.plane(plane), static_cast<std::size_t>(plane), look, tint};
}

Coat picture_coat(const State& state, const live::Frame& frame, float brightness) {
  if (!frame.request.image->is_mask())
    return coat_of(frame, Plane::picture, Look::picture, gray(brightness));
  return {picture_of(state, frame), photo_slot, Look::picture, gray(brightness)};
}

// A result over the picture, which is dimmed so that it stands out, or else over black.
std::vector<Coat> overlay_coats(const State& state, const live::Frame& frame, Stage stage) {
  const bool over_picture = state.display.over_picture && picture_of(state, frame);
  const float opacity = opacity_of(state, frame, false);
  const bool edges = stage == Stage::edges || (stage == Stage::boxes && frame.plane(Plane::edges));
  Coat top = coat_of(frame, Plane::ids, Look::ids,
                     {1, 1, 1, opacity_of(state, frame, !state.display.outline)});
  if (edges)
    top = coat_of(frame, Plane::edges, Look::marks, over_picture ? edge_tint(opacity) : gray(1));
  if (stage == Stage::candidates)
    top = coat_of(frame, Plane::gradient, Look::candidates, edge_tint(opacity));
  if (over_picture) return {picture_coat(state, frame, 1 - 0.35F * opacity), top};
  return {{top.layer, top.slot, Look::black}, top};
}

std::vector<Coat> coats_of(const State& state, const live::Frame& frame, Stage stage) {
  switch (stage) {
    case Stage::picture:
      return {picture_coat(state, frame, 1)};
    case Stage::gray:
    case Stage::blurred:
      return {coat_of(frame, plane_of(stage), Look::picture)};
    case Stage::sobel:
      return {coat_of(frame, Plane::sobel, Look::peaks)};
    case Stage::magnitude:
      return {coat_of(frame, Plane::gradient, Look::magnitude)};
    case Stage::direction:
      return {coat_of(frame, Plane::gradient, Look::direction)};
    default:
      return overlay_coats(state, frame, stage);
  }
}

}  // namespace

Side side_for(const Ui& ui, Stage stage, int left, int right) {
  const live::Frame& frame = *ui.results.frame;
  Side side{left, right, coats_of(ui.state, frame, stage), stage == Stage::boxes};
  if (ui.verdict() != nullptr && ui.verdict()->wrong &&
      stage == stages_of(ui.state, frame).back()) {
    side.coats.push_back({ui.verdict()->wrong, wrong_slot, Look::marks, {1, 0.15F, 0.35F, 1}});
  }
  return side;
}

}  // namespace kernelscope::viewer

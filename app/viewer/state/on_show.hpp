// Which of a snapshot's views and layers the state puts on the canvas, and how opaque.
#pragma once

#include "app/viewer/state/state.hpp"

namespace kernelscope::viewer {

const Box* find_box(const live::Snapshot& snapshot, std::optional<std::uint32_t> id);

// The pinned result, if the wipe shows it beside this one.
const live::Snapshot* pinned_on_show(const State& state, const live::Snapshot& snapshot);

// The picture to show under the snapshot's results. Null for a mask with no photo of its size.
live::Layer picture_of(const live::Snapshot& snapshot);
CanvasView shown_view(const State& state, const live::Snapshot& snapshot);
CanvasView wiped_view(const State& state, const live::Snapshot& snapshot);
// Null for an array.
live::Layer painted_layer_of(const live::Snapshot& snapshot, CanvasView view);
live::Layer layer_of(const live::Snapshot& snapshot, CanvasView view);
std::optional<std::uint32_t> background_in(const live::Snapshot& snapshot, CanvasView view);
// Objects are filled while what was removed is dimmed, which would otherwise show inside them too.
bool draws_outlines(const State& state, const live::Snapshot& snapshot);
// Filled ids are more see-through than lines, so that the picture shows under them.
float opacity_of(const State& state, const live::Snapshot& snapshot, bool filled);
float mark_opacity(const State& state, const live::Snapshot& snapshot);

}  // namespace kernelscope::viewer

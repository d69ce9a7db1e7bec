// What the canvas can show of a computation: its input, each step's output, and the steps' own
// views.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/live/results.hpp"

namespace kernelscope::viewer {

struct CanvasView {
  enum class Part : std::uint8_t { picture, ids, output, own };

  Part part = Part::picture;
  StepId step = {};
  int index = 0;  // among the step's own views

  friend bool operator==(const CanvasView&, const CanvasView&) = default;
};

std::string title_of(CanvasView view);
Kind kind_of(CanvasView view, const live::Snapshot& snapshot);

// In the order computed; the last is the result. A mask has a picture only if given a photo.
std::vector<CanvasView> views_of(const live::Snapshot& snapshot);

// The view's value at a pixel of `patch`, a part of its layer on the host. Colours are three
// numbers with `between` between them.
std::string value_text(CanvasView view, const live::Snapshot& snapshot, const AnyView& patch, int x,
                       int y, std::string_view between);

}  // namespace kernelscope::viewer

// What the canvas shows, as a value: it is painted again only when this changes.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "app/viewer/state/canvas_views.hpp"

namespace kernelscope::viewer {

// How a layer's bytes become colours. shaders/layer.frag has the same list.
enum class Look : std::uint8_t { picture, peaks, cells, marks, ids, black, plain_ids, distances };

// The distance between contour lines: a power of two that keeps them 8 canvas pixels apart.
inline int contour_spacing(double stride) {
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(8 * stride))));
}

// Each layer that can be on show has a texture of its own.
constexpr std::size_t wrong_slot = 0;
constexpr std::size_t pinned_slots = 1 << 16;  // added to those of the pinned result's views
constexpr std::size_t slot_of(CanvasView view) {
  constexpr std::size_t parts = 4;
  return 1 + static_cast<std::size_t>(view.part) +
         parts * (view.step.serial + most_steps * static_cast<std::size_t>(view.step.operation));
}

struct Coat {
  live::Layer layer = {};
  std::size_t slot = 0;
  Look look = Look::picture;
  std::array<float, 4> tint = {1, 1, 1, 1};
  CanvasView view = {};  // whose cells they are
  std::optional<std::uint32_t> background = {};
  io::Range contrast = {};  // the values of a picture that are black and white
  bool marks_cuts = false;  // between ids that touch

  friend bool operator==(const Coat&, const Coat&) = default;
};

// One side of the wipe, or the whole canvas.
struct Side {
  int left = 0;
  int right = 0;
  std::vector<Coat> coats = {};  // the first is opaque, and depends on nothing but its layer
  std::shared_ptr<const live::Snapshot> boxes = {};  // whose are drawn, if any

  friend bool operator==(const Side&, const Side&) = default;
};

// Lengths on the canvas are in the framebuffer's pixels.
struct Scene {
  std::shared_ptr<const live::Snapshot> snapshot = {};
  Size canvas = {};
  double left = 0;  // the point of the image at the canvas's corner
  double top = 0;
  double stride = 1;  // image pixels to a canvas pixel
  std::vector<Side> sides = {};
  std::optional<std::uint32_t> isolated = {};
  bool outline = false;
  float line_width = 1;
  std::array<float, 3> surround = {};

  friend bool operator==(const Scene&, const Scene&) = default;
};

}  // namespace kernelscope::viewer

// The steps of a computation that the canvas can show.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "app/pipeline/live/results.hpp"

namespace kernelscope::viewer {

enum class Stage : std::uint8_t {
  picture,
  gray,
  blurred,
  sobel,
  magnitude,
  direction,
  candidates,
  edges,
  labels,
  mask,
  boxes
};

std::string_view title_of(Stage stage);
live::Plane plane_of(Stage stage);

// In the order computed; the last is the result. A mask has a picture only if given a photo.
std::vector<Stage> stages_of(const live::Settings& settings, bool has_photo);

// The stage's value at a pixel of `patch`, a part of its plane on the host. Colours are three
// numbers with `between` between them.
std::string value_text(Stage stage, const live::Settings& settings, const live::Raster& patch,
                       int x, int y, std::string_view between);

}  // namespace kernelscope::viewer

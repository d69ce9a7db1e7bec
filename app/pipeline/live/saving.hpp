// Saves a frame at the image's own size. Each function returns the path, and never overwrites.
#pragma once

#include <string>

#include "app/io/box_export.hpp"
#include "app/io/overlay.hpp"
#include "app/pipeline/live/results.hpp"

namespace kernelscope::live {

struct Overlays {
  Layer picture = {};  // black if null
  float edge_opacity = 1;
  io::MaskStyle mask = {};
};

// The operation's own output. For boxes, the ids that they bound.
std::string save_plain(const Frame& frame, const std::string& folder);

std::string save_with_overlays(const Frame& frame, const Overlays& overlays,
                               const std::string& folder);

std::string save_boxes(const Frame& frame, io::BoxFormat format, const std::string& folder);

}  // namespace kernelscope::live

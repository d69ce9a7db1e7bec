// Objects' outlines, as polygons through the corners of their pixels.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "app/io/datasets/run_lengths.hpp"

namespace kernelscope::io {

struct Corner {
  int x = 0;
  int y = 0;
};

// Around one region, whose pixels touch by sides or corners. It runs clockwise from the region's
// first pixel, has a point only where it turns, and leaves no hole out.
struct Polygon {
  std::vector<Corner> corners;
  bool is_enclosed = false;  // by another polygon of its object
};

using Outline = std::vector<Polygon>;

// Of each of these ids, in the whole's coordinates.
std::vector<Outline> outlines(HostIdView crop, std::span<const std::uint32_t> ids, Whole whole);

// One polygon of the same area, in which lines of no width join the regions.
std::vector<Corner> joined(const Outline& outline);

}  // namespace kernelscope::io

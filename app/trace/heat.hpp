// What each block of a grid cost, as a map over the image.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "app/trace/probes/counts.hpp"
#include "app/trace/timeline.hpp"
#include "kernelscope/launch.hpp"

namespace kernelscope::trace {

Count blocks_in(const Grid& grid);

// A cell is one block, or in a very large grid a few.
struct HeatCells {
  Size count = {};  // empty if the blocks are not laid over the image
  Size blocks = {1, 1};

  HeatCells() = default;
  explicit HeatCells(const Grid& grid);

  // In raster order.
  [[nodiscard]] std::size_t cell_of(Count block, const Grid& grid) const;
};

struct HeatMap {
  HeatCells cells = {};
  std::vector<std::array<float, metrics>> costs = {};  // of a mean block of each, in raster order
};

// With the blocks' times, in µs, and no counts.
HeatMap heat_map(const Grid& grid, std::span<const BlockSpan> spans);

// From the cells' totals over every block whose number is a multiple of `stride`. A cell with none
// of those repeats the one before it.
void add_counts(HeatMap& map, const Grid& grid, std::span<const Costs> totals, Count stride);

}  // namespace kernelscope::trace

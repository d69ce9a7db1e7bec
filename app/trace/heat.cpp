#include "app/trace/heat.hpp"

namespace kernelscope::trace {

Count blocks_in(const Grid& grid) { return Count{grid.blocks.x} * grid.blocks.y * grid.blocks.z; }

HeatCells::HeatCells(const Grid& grid) {
  constexpr std::int64_t most = 1 << 16;
  if (grid.tile.pixels() == 0) return;
  count = {static_cast<int>(grid.blocks.x), static_cast<int>(grid.blocks.y * grid.blocks.z)};
  while (count.pixels() > most) {
    // Towards square cells.
    const bool widens =
        count.height == 1 ||
        (count.width > 1 && blocks.width * grid.tile.width < blocks.height * grid.tile.height);
    const auto side = widens ? &Size::width : &Size::height;
    blocks.*side *= 2;
    count.*side = (count.*side + 1) / 2;
  }
}

std::size_t HeatCells::cell_of(Count block, const Grid& grid) const {
  return block / grid.blocks.x / blocks.height * count.width + block % grid.blocks.x / blocks.width;
}

HeatMap heat_map(const Grid& grid, std::span<const BlockSpan> spans) {
  HeatMap map{HeatCells(grid)};
  map.costs.resize(map.cells.count.pixels());
  if (map.costs.empty()) return map;
  std::vector<float> timed(map.costs.size());
  for (const BlockSpan& span : spans) {
    const std::size_t cell = map.cells.cell_of(span.block, grid);
    float& mean = map.costs[cell].at(static_cast<int>(Metric::time));
    mean += (span.duration_us() - mean) / ++timed[cell];
  }
  return map;
}

void add_counts(HeatMap& map, const Grid& grid, std::span<const Costs> totals, Count stride) {
  if (totals.empty()) return;
  std::vector<float> traced(totals.size());
  for (Count block = 0; block < blocks_in(grid); block += stride)
    ++traced[map.cells.cell_of(block, grid)];
  for (std::size_t cell = 0, known = 0; cell < totals.size(); ++cell) {
    if (traced[cell] > 0) known = cell;
    for (int metric = 0; metric < counted_metrics; ++metric)
      map.costs[cell].at(metric) = static_cast<float>(totals[known].at(metric)) / traced[known];
  }
}

}  // namespace kernelscope::trace

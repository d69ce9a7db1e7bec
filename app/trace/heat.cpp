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

HeatMap heat_map(const Grid& grid, std::span<const Costs> totals, Count stride) {
  HeatMap map{HeatCells(grid)};
  if (totals.empty()) return map;
  std::vector<int> traced(totals.size());
  for (Count block = 0; block < blocks_in(grid); block += stride) {
    const Count row = block / grid.blocks.x / map.cells.blocks.height;
    ++traced[row * map.cells.count.width + block % grid.blocks.x / map.cells.blocks.width];
  }
  std::array<float, metrics> mean{};
  for (std::size_t cell = 0; cell < totals.size(); ++cell) {
    for (int metric = 0; metric < metrics && traced[cell] > 0; ++metric)
      mean.at(metric) =
          static_cast<float>(totals[cell].at(metric)) / static_cast<float>(traced[cell]);
    map.costs.push_back(mean);
  }
  return map;
}

}  // namespace kernelscope::trace

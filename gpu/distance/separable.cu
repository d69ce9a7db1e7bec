// Distance, in two passes.
//
// A thread first searches only its own column, and then only its own row, in which each pixel now
// knows its column's nearest background. The work grows with the distance, and no longer with its
// square.
#include "gpu/distance/rise_plane.cuh"

namespace kernelscope::detail::distance {
namespace {

__global__ void search_columns(Plane<const u8> mask, Plane<u16> rises) {
  const int x = grid_column();
  const int y = grid_row();
  if (!mask.contains(x, y)) return;
  const auto is_background = [&](int row) { return mask.contains(x, row) && mask(x, row) == 0; };
  const int farthest = max(y, mask.height - 1 - y);
  int rise = 0;
  while (rise <= farthest && !is_background(y - rise) && !is_background(y + rise)) ++rise;
  rises(x, y) = static_cast<u16>(rise <= farthest ? rise : endless);
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<RisePlane>();
  context.launch("columns", search_columns, moving(context.grid(), 1), job.mask, scratch.rises);
  scratch.search_rows(job, context);
}

}  // namespace

Rung separable() {
  return {
      {.summary = "Search the column and then the row, not the whole ring.",
       .stages = {"columns", "rows"},
       .blocks = {.preferred = {32, 8}},
       .drawback = "Where all distances are a pixel or two, its second pass only adds traffic."},
      run,
      reserve<RisePlane>};
}

}  // namespace kernelscope::detail::distance

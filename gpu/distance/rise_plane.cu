#include "gpu/distance/rise_plane.cuh"

namespace kernelscope::detail::distance {
namespace {

__global__ void search_along_rows(Plane<const u16> rises, Plane<float> distances) {
  const int x = grid_column();
  const int y = grid_row();
  if (!rises.contains(x, y)) return;
  const u16* const row = rises.row(y);
  distances(x, y) =
      root_of(search_row(x, rises.width, [&](int c) { return u32{row[c]} * row[c]; }));
}

}  // namespace

void RisePlane::search_rows(const Job& job, const Context& context) const {
  context.launch("rows", search_along_rows, moving(context.grid(), sizeof(float)), rises,
                 job.distances);
}

}  // namespace kernelscope::detail::distance

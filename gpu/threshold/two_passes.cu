// A thread walks down one column: the row that enters the window is added, and the one that leaves
// is taken off.
#include "gpu/threshold/two_passes.cuh"

namespace kernelscope::detail::threshold {
namespace {

// A thread adds up its first window whole, so a longer walk is less work, but fewer threads.
constexpr int walked_rows = 64;

__global__ void slide_down(Job job, Plane<u16> sums) {
  const int x = grid_column();
  const int top = grid_row() * walked_rows;
  if (!job.gray.contains(x, top)) return;
  const auto pixel = [&](int y) { return job.gray(x, repeat(y, job.gray.height)); };
  int sum = 0;
  for (int j = -job.radius; j <= job.radius; ++j) sum += pixel(top + j);
  for (int y = top; y < min(top + walked_rows, job.gray.height); ++y) {
    sums(x, y) = static_cast<u16>(sum);
    sum += pixel(y + job.radius + 1) - pixel(y - job.radius);
  }
}

}  // namespace

void ColumnSums::fill_by_sliding(const Job& job, const Context& context) const {
  context.launch("sum columns", slide_down, tile_grid(context.image, {128, 1}, {128, walked_rows}),
                 job, sums);
}

}  // namespace kernelscope::detail::threshold

// Threshold, with the adaptive window as two 1D passes.
//
// A window's sum is the sum of its columns' sums, and neighbouring windows have the same columns.
// So one kernel adds up each column once, and the next adds those along the row: 2 x size loads a
// pixel instead of size x size. The smallest windows do not repay the plane between the two.
#include "gpu/threshold/two_passes.cuh"

namespace kernelscope::detail::threshold {
namespace {

__global__ void sum_columns(Job job, Plane<u16> sums) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;
  int sum = 0;
  for (int j = -job.radius; j <= job.radius; ++j) sum += job.gray(x, repeat(y + j, sums.height));
  sums(x, y) = static_cast<u16>(sum);
}

void run(const Job& job, const Context& context) {
  const auto columns = context.scratch<ColumnSums>();
  if (job.radius > 0) context.launch("sum columns", sum_columns, context.grid(), job, columns.sums);
  find_level_and_cut(job, context, columns.otsu, AlongRow{columns.sums});
}

}  // namespace

Rung separable() {
  return {{.summary = "Down the columns, then along the rows: 2 x size loads, not size x size.",
           .stages = {"histogram", "otsu", "li", "sum columns", "cut"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "Only an adaptive window gains, and a small one does not repay two passes."},
          run,
          reserve<ColumnSums>};
}

}  // namespace kernelscope::detail::threshold

// Threshold, with the columns' sums slid down the image.
//
// A column's sum differs from the one above it by a row at each end, so a thread that walks down
// makes each from two loads, whatever the size (two_passes.cu). The pass along the rows is still
// that of `separable`, and is now nearly all of the time.
#include "gpu/threshold/two_passes.cuh"

namespace kernelscope::detail::threshold {
namespace {

void run(const Job& job, const Context& context) {
  const auto columns = context.scratch<ColumnSums>();
  if (job.radius > 0) columns.fill_by_sliding(job, context);
  find_level_and_cut(job, context, columns.otsu, AlongRow{columns.sums});
}

}  // namespace

Rung sliding() {
  return {
      {.summary = "A thread slides its column's sum down the image: one row in, and one out.",
       .stages = {"histogram", "otsu", "li", "sum columns", "cut"},
       .blocks = {.preferred = {32, 8}},
       .drawback = "Only an adaptive window gains, and a small image gives few threads to walk."},
      run,
      reserve<ColumnSums>};
}

}  // namespace kernelscope::detail::threshold

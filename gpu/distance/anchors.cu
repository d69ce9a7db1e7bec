// Distance, with each pixel's search bounded by its neighbours' answers.
//
// A few pixels of a row find their nearest columns first, and the pixels between two of those try
// only the columns between. So a row costs much the same however far the background is.
#include "gpu/distance/job.hpp"
#include "gpu/nearest/anchors.cuh"

namespace kernelscope::detail::distance {
namespace {

template <bool wide>
__global__ void __launch_bounds__(1024) bound_by_owners(RowHolder holder, Plane<float> distances) {
  wait_for_previous_kernel();
  const int y = block_row();
  const Anchors anchors = Anchors::of<wide>(holder, 0, y, distances.width);
  for (int span = thread_row(); span < Anchors::spans_in(distances.width); span += block_height())
    anchors.write_span(span, distances.row(y));
}

void run(const Job& job, const Context& context) {
  const auto holder = context.scratch<RowHolder>();
  holder.bits.fill(job.mask, context);
  const Grid rows = holder.grid(context, Anchors::shared_bytes(job.mask.width));
  context.launch("rows", holder.is_wide() ? bound_by_owners<true> : bound_by_owners<false>,
                 moving(shaped(rows), sizeof(float)), holder, job.distances);
}

}  // namespace

Rung anchors() {
  return {
      {.summary = "A few pixels' nearest columns bound the search of those between.",
       .stages = {"pack", "reach", "rows"},
       .blocks = stacked_warps(8, 32),
       .drawback = "Where the background is near, a short search is less work than 32 columns."},
      run,
      reserve<RowHolder>};
}

}  // namespace kernelscope::detail::distance

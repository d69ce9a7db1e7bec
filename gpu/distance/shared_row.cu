// Distance, with each row in shared memory.
//
// A block works out its row's rises from the bits, and searches them where they lie. So the rises
// are never written to global memory, and a launch is saved. The search still grows with the
// distance.
#include "gpu/distance/job.hpp"
#include "gpu/nearest/held_row.cuh"

namespace kernelscope::detail::distance {
namespace {

template <bool wide>
__global__ void search_held_row(RowHolder holder, Plane<float> distances) {
  wait_for_previous_kernel();
  const int y = block_row();
  const HeldRow row = holder.hold<wide>(0, y, distances.width);
  for (int x = thread_rank(); x < row.width; x += block_threads())
    distances(x, y) = root_of(search_row(x, row.width, [&](int c) { return row.squared_rise(c); }));
}

void run(const Job& job, const Context& context) {
  const auto holder = context.scratch<RowHolder>();
  holder.bits.fill(job.mask, context);
  context.launch("rows", holder.is_wide() ? search_held_row<true> : search_held_row<false>,
                 moving(shaped(holder.grid(context)), sizeof(float)), holder, job.distances);
}

}  // namespace

Rung shared_row() {
  return {{.summary = "A block keeps its row's rises in shared memory, and searches them there.",
           .stages = {"pack", "reach", "rows"},
           .blocks = stacked_warps(8, 32),
           .drawback = "Its search is long where the background is far away."},
          run,
          reserve<RowHolder>};
}

}  // namespace kernelscope::detail::distance

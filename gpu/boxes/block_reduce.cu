// Boxes, reduced within each block first.
//
// A block sees few ids, so its pixels vote in a small table in shared memory, and only that table
// goes to the global one: one global vote for each id in the block, instead of each pixel. The
// queues are still there, but every multiprocessor has its own.
#include "gpu/boxes/collect.cuh"
#include "gpu/boxes/widened_ids.cuh"
#include "gpu/tables/block_table.cuh"

namespace kernelscope::detail::boxes {
namespace {

constexpr Layout layout = Layout::array_of_structures;

__global__ void vote(Plane<const u32> ids, IdFilter is_object, IdTable<layout> image_table) {
  __shared__ BlockTable<layout> table;
  table.clear();
  const int x = grid_column();
  const int y = grid_row();
  if (ids.contains(x, y) && is_object(ids(x, y))) {
    table.vote(ids(x, y), Bounds::of_pixel(x, y), image_table);
  }
  table.flush(image_table);
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<WidenedIds>();
  const Plane<const u32> ids = scratch.widen(job, context);
  context.launch("vote", vote, context.grid(), ids, job.is_object, scratch.table);
  collect(scratch.table, job, context);
}

}  // namespace

Rung block_reduce() {
  return {{.summary = "Pixels vote in shared memory; each block votes globally once an id.",
           .stages = {"widen", "vote", "collect"},
           .blocks = {.preferred = {32, 16}},
           .drawback = "Its table saves no votes where a block's pixels share few ids."},
          run,
          reserve<WidenedIds>};
}

}  // namespace kernelscope::detail::boxes

// Boxes, with the bounds as a structure of arrays.
//
// Only the layout changes. With an array for each side, the five atomics of one vote go to five
// cache lines, which the L2 cache serves at once, where a structure made them queue on one. And
// when a block flushes neighbouring ids, its atomics on each side coalesce. It gains nothing while
// a block flushes only an id or two, as here; `tuned`, whose blocks see many, keeps the layout.
#include "gpu/boxes/collect.cuh"
#include "gpu/tables/block_table.cuh"

namespace kernelscope::detail::boxes {
namespace {

constexpr Layout layout = Layout::structure_of_arrays;

template <class Id>
__global__ void vote(Plane<const Id> ids, IdFilter is_object, IdTable<layout> image_table) {
  __shared__ BlockTable<layout> table;
  table.clear();
  const int x = grid_column();
  const int y = grid_row();
  const bool has_vote = ids.contains(x, y) && is_object(ids(x, y));
  const u32 voters = lanes_where(has_vote);
  if (has_vote) {
    const u32 id = ids(x, y);
    const u32 same_id = __match_any_sync(voters, id);
    const Bounds merged = merge_lanes(same_id, Bounds::of_pixel(x, y));
    if (lane() == lowest_bit(same_id)) table.vote(id, merged, image_table);
  }
  table.flush(image_table);
}

void run(const Job& job, const Context& context) {
  const auto table = context.scratch<IdTable<layout>>();
  job.ids.typed([&]<class Id>(Plane<const Id> ids) {
    context.launch("vote", vote<Id>, context.grid(), ids, job.is_object, table);
  });
  collect(table, job, context);
}

}  // namespace

Rung soa() {
  return {
      {.summary = "An array for each side of the boxes: a vote's atomics no longer share a line.",
       .stages = {"vote", "collect"},
       .blocks = {.preferred = {32, 16}, .threads_step = warp_size},
       .drawback = "A block that flushes only an id or two has no atomics to coalesce."},
      run,
      reserve<IdTable<layout>>};
}

}  // namespace kernelscope::detail::boxes

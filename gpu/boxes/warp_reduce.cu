// Boxes, reduced within each warp first.
//
// Lanes that hold the same id find each other with __match_any_sync and merge their bounds in
// registers (merge_lanes in bounds.cuh), and only the first of them goes to the block's table. On
// a mask of large regions that removes 31 atomics in 32; on noise it only adds work.
#include "gpu/boxes/collect.cuh"
#include "gpu/tables/block_table.cuh"

namespace kernelscope::detail::boxes {
namespace {

constexpr Layout layout = Layout::array_of_structures;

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

Rung warp_reduce() {
  return {{.summary = "Lanes with one id merge their bounds in registers, and one of them votes.",
           .stages = {"vote", "collect"},
           .blocks = {.preferred = {32, 16}, .threads_step = warp_size},
           .drawback = "Matching ids only adds work where a warp's lanes share few."},
          run,
          reserve<IdTable<layout>>};
}

}  // namespace kernelscope::detail::boxes

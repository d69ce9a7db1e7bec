// Boxes, with the ids read at their own width.
//
// The kernel is a template on the id's type, so an 8-bit mask is no longer copied to 32 bits and
// read back: one byte a pixel moves instead of nine. On 32-bit ids nothing changes.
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
  if (ids.contains(x, y) && is_object(ids(x, y))) {
    table.vote(ids(x, y), Bounds::of_pixel(x, y), image_table);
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

Rung native_width() {
  return {{.summary = "Reads 8- and 16-bit ids as they are, without a copy to 32 bits.",
           .stages = {"vote", "collect"},
           .blocks = {.preferred = {32, 16}},
           .drawback = "It saves only a copy, which 32-bit ids never needed."},
          run,
          reserve<IdTable<layout>>};
}

}  // namespace kernelscope::detail::boxes

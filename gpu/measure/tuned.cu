// Measure, tuned: a vote for each id in a patch, with sums from bit counts and dot products.
//
// A thread holds 8x8 ids as bit planes, as in boxes, and takes them out one at a time. An id's
// pixels are then 64 bits, which any lane of the warp can sum (piece_queue.cuh, patch_sums.cuh). A
// block gathers the sums in shared memory, in 32 bits, and widens them only for its one vote an id
// in the image's table. It loses on a small image, which gives it few threads, and is slowest on
// noise.
#include "gpu/measure/block_sums.cuh"
#include "gpu/measure/patch_sums.cuh"
#include "gpu/measure/piece_queue.cuh"

namespace kernelscope::detail::measure {
namespace {

// A block is then at most 256x64 pixels, whose sums fit 32 bits.
constexpr int max_warps = 8;

// Of the block's part of one image.
__device__ int2 block_corner(SideBySide batch, int image) {
  return {max(block_column() * block_width() - image * batch.period, 0) * patch_side,
          block_row() * block_height() * patch_side};
}

// On a multiprocessor. The planes of wide ids would spill from the registers that 16 warps leave.
template <class Id>
constexpr int resident_warps = sizeof(Id) == 4 ? 12 : 16;

template <class Id, bool batched>
__global__ void __launch_bounds__(threads_in(resident_warps<Id>), 1)
    vote(Job job, SumsTable image_table) {
  __shared__ BlockSums table;
  __shared__ PieceQueue queues[max_warps];
  wait_for_previous_kernel();
  image_table.ids.expect_collecting();
  const SideBySide batch = SideBySide::of<batched>(job.ids.plane, patch_side);
  const auto [column, image] = batch.at(grid_column());
  const int x = column * patch_side;
  const int y = grid_row() * patch_side;
  const PatchRows<Id> rows(job.ids.as<Id>().image(image), x, y);
  table.clear();
  const Outline outline(rows);
  const tables::Patch<Id> patch(rows);
  const Integers picture = job.intensity.image(image);
  const Intensities intensities(picture, x, y);

  queues[thread_row()].deal(patch, job.is_object, [&](const Piece& piece, bool is_first_turn) {
    const auto [pixels, id, owner] = piece;
    const auto [its_column, its_image] = batch.at(block_column() * warp_size + owner);
    const int its_x = its_column * patch_side;
    const int2 corner = block_corner(batch, its_image);
    NearSums sums{pixels.bounds_at(its_x, y), {}};
    sums.set(moments_of(pixels).moved<u32>(sums.bounds.area(), its_x - corner.x, y - corner.y));
    outline.add_to(sums, pixels, owner);
    sums.at[NearSums::inverted_min] = ~0U;
    if (picture.bytes == 1) intensities.add_to<u8>(sums, pixels, owner);
    if (picture.bytes == 2) intensities.add_to<u16>(sums, pixels, owner);
    const Object object(id, its_image);
    bool votes = pixels.any();
    if (is_first_turn) votes = tables::merge_leading_id(lanes_where(votes), object, sums);
    if (votes) table.vote(object, sums, corner, image_table);
  });
  table.flush(image_table, [&](int its_image) { return block_corner(batch, its_image); });
}

void run(const Job& job, const Context& context) {
  const auto table = context.scratch<SumsTable>();
  const Grid patches = moving(starting_early(context.grid(SideBySide::of(job.ids.plane, patch_side),
                                                          {patch_side, patch_side})),
                              job.ids.bytes + job.intensity.bytes);
  job.ids.typed([&]<class Id>(Plane<const Id> /*ids*/) {
    context.launch("vote", context.images > 1 ? vote<Id, true> : vote<Id, false>, patches, job,
                   table);
  });
  table.collect(job, context);
}

}  // namespace

Rung tuned() {
  return {{.summary = "An id's 8x8 pixels are 64 bits, and its sums bit counts and dot products.",
           .stages = {"vote", "collect", "intensities"},
           .blocks = stacked_warps(4, max_warps),
           .drawback = "A small image gives it few threads, and each id in a patch costs a vote."},
          run,
          reserve<SumsTable>};
}

}  // namespace kernelscope::detail::measure

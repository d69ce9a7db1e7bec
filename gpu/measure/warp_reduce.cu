// Measure, added up within each warp first.
//
// The lanes that hold one id add their sums in registers, and one of them votes: up to 32 times
// fewer atomics. A warp adds only 32 bits at a time, so coordinates count from the block's corner
// until that vote (near_sums.cuh). It gains nothing on noise, where each lane holds another id.
#include "gpu/measure/near_sums.cuh"

namespace kernelscope::detail::measure {
namespace {

__global__ void vote(Job job, SumsTable table) {
  const int x = grid_column();
  const int y = grid_row();
  const u32 voters = lanes_where(job.has_object(x, y));
  if (!job.has_object(x, y)) return;

  const Sums pixel = job.sums_of_pixel(x, y);
  NearSums own{Bounds::of_pixel(x, y), {}};
  own.set(Moments<u32>{}.moved<u32>(1, thread_column(), thread_row()));
  own.at[NearSums::sides] = pixel.sides;
  own.at[NearSums::corners] = pixel.corners;
  own.at[NearSums::intensity] = own.at[NearSums::max] = pixel.max;
  own.at[NearSums::inverted_min] = ~pixel.min;
  own.set_squares(pixel.squares);

  const u32 id = job.ids(x, y);
  const u32 same_id = __match_any_sync(voters, id);
  const NearSums merged = merge_lanes(same_id, own);
  if (lane() == lowest_bit(same_id))
    merged.vote(id, {x - thread_column(), y - thread_row()}, table);
}

void run(const Job& job, const Context& context) {
  const auto table = context.scratch<SumsTable>();
  context.launch("vote", vote, context.grid(), job, table);
  table.collect(job, context);
}

}  // namespace

Rung warp_reduce() {
  return {{.summary = "Lanes with one id add 32-bit sums in registers, and one of them votes.",
           .stages = {"vote", "collect", "intensities"},
           .blocks = {.preferred = {32, 8}, .threads_step = warp_size},
           .drawback = "Matching ids only adds work where a warp's lanes share few."},
          run,
          reserve<SumsTable>};
}

}  // namespace kernelscope::detail::measure

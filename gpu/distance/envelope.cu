// Distance, by each row's lower envelope.
//
// This is the textbook's method for a CPU, and its work does not grow with the distances. But it is
// serial along a row, so it has only a thread for each row, and each lane walks memory of its own.
// It wins where the background is far away, and loses everywhere else.
#include "gpu/distance/job.hpp"
#include "gpu/nearest/column_bits.cuh"
#include "gpu/nearest/envelope.hpp"

namespace kernelscope::detail::distance {
namespace {

struct EnvelopeScratch {
  explicit EnvelopeScratch(Arena& arena)
      : bits(arena), rises(arena.take_plane<u16>()), stacks(arena.take_plane<u16>()) {}

  ColumnBits bits;
  Plane<u16> rises;
  Plane<u16> stacks;
};

__global__ void walk_rows(EnvelopeScratch scratch, Plane<float> distances) {
  const int y = grid_column();
  if (y < distances.height)
    lower_envelope(scratch.rises.row(y), 0, distances.width, scratch.stacks.row(y),
                   distances.row(y));
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<EnvelopeScratch>();
  scratch.bits.fill(job.mask, context);
  scratch.bits.expand(scratch.rises, context);
  context.launch("rows", walk_rows, moving(linear_grid(job.mask.height, warp_size), sizeof(float)),
                 scratch, job.distances);
}

}  // namespace

Rung envelope() {
  return {{.summary = "A thread keeps a stack of its row's lowest parabolas: no search at all.",
           .stages = {"pack", "reach", "rises", "rows"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "A thread for each row is too few to fill the GPU."},
          run,
          reserve<EnvelopeScratch>};
}

}  // namespace kernelscope::detail::distance

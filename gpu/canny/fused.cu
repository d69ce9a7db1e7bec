// Canny, with gradient and suppression fused.
//
// Magnitudes and directions never leave the block (classify_tiles.cu): ten bytes a pixel less to
// write and read back, and one launch fewer. The price is a wider halo, whose gradients
// neighbouring blocks both compute.
#include "gpu/canny/classify_tiles.hpp"
#include "gpu/canny/tile_hysteresis.hpp"

namespace kernelscope::detail::canny {
namespace {

void run(const Job& job, const Context& context) {
  classify_tiles(job, context);
  context.scratch<TileHysteresis>().run(job.edges, context);
}

}  // namespace

Rung fused() {
  return {{.summary = "Gradient and suppression in one kernel: magnitudes never reach memory.",
           .stages = {"classify", "hysteresis", "finish"},
           .blocks = {.preferred = {32, 16}},
           .synchronises = true,
           .drawback = "Its halo is wider, and its hysteresis pays off only on long weak chains."},
          run,
          reserve<TileHysteresis>};
}

}  // namespace kernelscope::detail::canny

// Distance, with the near background searched two pixels at a time.
//
// Most objects are small, and their squared distances fit 16 bits. So a block takes a tile, and one
// instruction tries a column for two rows. Only the tiles that lie far from the background are left
// to the anchors.
#include "gpu/distance/job.hpp"
#include "gpu/nearest/near_tiles.cuh"

namespace kernelscope::detail::distance {
namespace {

void run(const Job& job, const Context& context) {
  context.scratch<NearTiles>().run(job.mask, job.distances, context);
}

}  // namespace

Rung tuned() {
  return {{.summary = "Tiles search near at hand, two rows an instruction; anchors do the rest.",
           .stages = {"pack", "near", "far"},
           .blocks = stacked_warps(NearTiles::usual_warps, 16),
           .drawback = "Where the background is far away, its search near at hand is wasted."},
          run,
          reserve<NearTiles>};
}

}  // namespace kernelscope::detail::distance

// Canny, with its tiles joined by union-find.
//
// `bit_planes` floods again for each seam that an edge crosses. Here a tile is flooded once, and
// the places where its weak edges cross a seam are joined in a union-find (link_tiles.cu). A second
// flood starts from those that a strong pixel reached (paint_tiles.cu). So any chain takes the same
// launches, and the host never waits. It gains least where no weak edge leaves its tile.
#include "gpu/canny/classify_tiles.hpp"
#include "gpu/canny/linked_hysteresis.cuh"

namespace kernelscope::detail::canny {
namespace {

void run(const Job& job, const Context& context) {
  const auto hysteresis = context.scratch<LinkedHysteresis>();
  classify_tiles({job.gray, hysteresis.states, job.thresholds}, context);
  hysteresis.run(job.edges, context);
}

}  // namespace

Rung union_find() {
  return {{.summary = "Tiles are joined by union-find: four launches, and no return to the host.",
           .stages = {"classify", "pack", "link", "paint"},
           .blocks = {.preferred = {32, 16}},
           .drawback = "Linking tiles pays off only where weak edges cross between them."},
          run,
          reserve<LinkedHysteresis>};
}

}  // namespace kernelscope::detail::canny

// Distance, by searching outwards from each pixel.
//
// A thread looks at one square ring after another, until the next is farther than the nearest
// background that it has seen. That is work in the square of the distance, which on a large object
// has no end in sight. So a launch takes only a few rings, and the host launches until all are
// done.
#include "gpu/device/kernel.cuh"
#include "gpu/distance/job.hpp"

namespace kernelscope::detail::distance {
namespace {

struct RingScratch {
  explicit RingScratch(Arena& arena)
      : goes_on(arena.take_zeros<u32>(1)), squares(arena.take_plane<u32>()) {}

  u32* goes_on;
  Plane<u32> squares;
};

__global__ void search_rings(Job job, RingScratch scratch, int first_ring, int end_ring) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.mask.contains(x, y)) return;
  u32 best = first_ring == 0 ? endless * endless : scratch.squares(x, y);
  const int last_ring = max(max(x, job.mask.width - 1 - x), max(y, job.mask.height - 1 - y));
  const auto is_worth = [&](int ring) {
    return ring <= last_ring && static_cast<u32>(ring * ring) < best;
  };
  if (!is_worth(first_ring)) return;

  for (int ring = first_ring; ring < end_ring && is_worth(ring); ++ring) {
    const auto look = [&](int dx, int dy) {
      if (job.mask.contains(x + dx, y + dy) && job.mask(x + dx, y + dy) == 0)
        best = min(best, static_cast<u32>(dx * dx + dy * dy));
    };
    for (int along = -ring; along <= ring; ++along) {
      look(along, -ring);
      look(along, ring);
      look(-ring, along);
      look(ring, along);
    }
  }
  scratch.squares(x, y) = best;
  job.distances(x, y) = root_of(best);
  if (is_worth(end_ring)) *scratch.goes_on = 1;
}

void run(const Job& job, const Context& context) {
  constexpr int most_looks = 2048;  // of a thread in a launch
  const auto scratch = context.scratch<RingScratch>();
  int ring = 0;
  do {
    const int end = ring + std::max(most_looks / (8 * (ring + 16)), 1);
    context.launch("rings", search_rings, context.grid(), job, scratch, ring, end);
    ring = end;
  } while (context.take_flag(scratch.goes_on));
}

}  // namespace

Rung naive() {
  return {{.summary = "One thread a pixel searches outwards, ring after ring.",
           .stages = {"rings"},
           .blocks = {.preferred = {32, 8}},
           .synchronises = true},
          run,
          reserve<RingScratch>};
}

}  // namespace kernelscope::detail::distance

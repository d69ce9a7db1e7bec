// Watershed, with one thread a pixel in every step.
//
// Each pixel points uphill and climbs to its peak. Then come rounds in which every shallow group
// joins across its highest pass. Each round looks at all the touching pairs of the image twice, and
// waits for the host to hear whether another is needed.
#include "gpu/watershed/pixel_groups.cuh"

namespace kernelscope::detail::watershed {
namespace {

template <bool joins>
__global__ void visit_pairs(Job job, PixelGroups state) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.labels.contains(x, y) || job.labels(x, y) == 0) return;
  Around::of(job.labels, x, y).each_pass<false>([&](int rank, int cell) {
    const Pass pass{Pass::key_of(job.labels(x, y), x, y, rank), state.roots[state.index(x, y)],
                    state.roots[state.index(x, y, cell)]};
    if (pass.a == pass.b) return;
    if (joins) {
      state.groups.join(pass);
    } else if (state.groups.offer(pass)) {
      *state.goes_on = 1;
    }
  });
}

void run(const Job& job, const Context& context) {
  const auto state = context.scratch<PixelGroups>();
  state.start(job, context);
  do {
    state.climb(job, context);
    context.launch("offer", visit_pairs<false>, context.grid(), job, state);
    context.launch("join", visit_pairs<true>, context.grid(), job, state);
  } while (context.take_flag(state.goes_on));
  state.number(job, context);
}

}  // namespace

Rung naive() {
  return {{.summary = "Pixels climb to their peaks, and each round tries every touching pair.",
           .stages = {"pack", "near", "far", "link", "climb", "offer", "join", "firsts", "spread",
                      "mark roots", "count roots", "sum rows", "write"},
           .blocks = {.preferred = {32, 8}},
           .synchronises = true},
          run,
          reserve<PixelGroups>};
}

}  // namespace kernelscope::detail::watershed

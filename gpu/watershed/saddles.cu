// Watershed, with the rounds kept to a list of saddles.
//
// A pixel's own neighbours show whether two basins can first meet there. Such saddles are about as
// few as the peaks, so they are listed once, and a round no longer reads the image at all.
#include "gpu/watershed/pixel_groups.cuh"

namespace kernelscope::detail::watershed {
namespace {

struct SaddleList {
  explicit SaddleList(Arena& arena)
      : pixels(arena),
        count(arena.take<u32>(1)),
        passes(arena.take<Pass>(most_passes(arena.image))) {}

  PixelGroups pixels;
  u32* count;
  Pass* passes;
};

__global__ void list_saddles(Job job, SaddleList list) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.labels.contains(x, y) || job.labels(x, y) == 0) return;
  const Around around = Around::of(job.labels, x, y);
  if (around.saddle_passes() == 0) return;
  around.each_pass<true>([&](int rank, int cell) {
    list.passes[atomicAdd(list.count, 1U)] = {Pass::key_of(job.labels(x, y), x, y, rank),
                                              list.pixels.index(x, y),
                                              list.pixels.index(x, y, cell)};
  });
}

template <bool joins>
__global__ void visit_saddles(SaddleList list) {
  for (u32 i = grid_column(); i < *list.count; i += gridDim.x * blockDim.x) {
    if (joins) {
      list.pixels.groups.join_listed(list.passes[i]);
    } else if (list.pixels.groups.offer_listed(list.passes[i])) {
      *list.pixels.goes_on = 1;
    }
  }
}

void run(const Job& job, const Context& context) {
  const auto list = context.scratch<SaddleList>();
  const Grid over_list = linear_grid(std::size_t{1024} * context.multiprocessors, 256);
  context.clear(list.count, sizeof(u32));
  list.pixels.start(job, context);
  context.launch("saddles", list_saddles, context.grid(), job, list);
  do {
    context.launch("offer", visit_saddles<false>, over_list, list);
    context.launch("join", visit_saddles<true>, over_list, list);
  } while (context.take_flag(list.pixels.goes_on));
  list.pixels.climb(job, context);
  list.pixels.number(job, context);
}

}  // namespace

Rung saddles() {
  return {{.summary = "Basins first meet at saddles, so the rounds go over a short list of those.",
           .stages = {"pack", "near", "far", "link", "saddles", "offer", "join", "climb", "firsts",
                      "spread", "mark roots", "count roots", "sum rows", "write"},
           .blocks = {.preferred = {32, 8}},
           .synchronises = true,
           .drawback = "Listing the saddles is one more pass, which few rounds may not repay."},
          run,
          reserve<SaddleList>};
}

}  // namespace kernelscope::detail::watershed

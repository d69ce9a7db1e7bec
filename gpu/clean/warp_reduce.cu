// Clean, counted within each warp first.
//
// Neighbouring pixels nearly always have one root. The lanes that share one find each other with
// __match_any_sync, and the first adds them all: up to 32 times fewer atomics. What is left is a
// link for every pixel, and the walk from each to its root.
#include "gpu/clean/pixel_ids.cuh"
#include "gpu/clean/pixel_sieve.cuh"

namespace kernelscope::detail::clean {
namespace {

__global__ void count(Pass pass, PixelSieve parts) {
  const int x = grid_column();
  const int y = grid_row();
  const u32 counting = lanes_where(pass.takes(x, y));
  if (!pass.takes(x, y)) return;
  const u32 root = parts.forest.find(parts.index(x, y));
  const u32 same_root = __match_any_sync(counting, root);
  if (lane() == lowest_bit(same_root)) atomicAdd(&parts.areas[root], __popc(same_root));
  if (pass.decides(x, y)) parts.is_decided_by_border[root] = 1;
}

void run(const Job& job, const Context& context) {
  context.scratch<PixelSieve>().run(job, count, context);
}

}  // namespace

Rung warp_reduce() {
  return {{.summary = "Lanes with one root count themselves, and one of them adds to the area.",
           .stages = {"init", "join", "count", "choose", "paint"},
           .blocks = {.preferred = {32, 8}, .threads_step = warp_size},
           .drawback = "Matching roots only adds work where a warp's lanes share few."},
          run,
          reserve<PixelSieve>,
          clean_ids,
          reserve<PixelIds>};
}

}  // namespace kernelscope::detail::clean

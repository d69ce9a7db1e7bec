// Threshold, a thread a pixel.
//
// At one level a thread moves a single byte each way, so the time goes on instructions and not on
// memory. An adaptive thread adds up its whole window, though its neighbour's is nearly the same:
// the cost grows with the square of the size.
#include "gpu/levels/deep_otsu.cuh"
#include "gpu/threshold/job.hpp"

namespace kernelscope::detail::threshold {
namespace {

using namespace levels;

template <class Pixel>
__global__ void cut(JobOf<Pixel> job) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  // A grid has at most 65,535 rows of blocks, so taller ones continue in z.
  const int y = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (!job.gray.contains(x, y)) return;
  if (x == 0 && y == 0 && !job.finds_level) *job.used_level = job.given_level();
  const bool is_adaptive = has_levels<Pixel> && job.radius > 0;
  job.mask(x, y) = is_adaptive ? job.cut_at_mean(x, y) : job.cut_at_level(x, y);
}

template <class Pixel>
void run_typed(const JobOf<Pixel>& job, const Context& context) {
  if constexpr (has_levels<Pixel>) {
    if (job.finds_level)
      context.scratch<OtsuOf<Pixel>>().run(job.gray, job.used_level, 1, context, job.rule);
  }
  context.launch("cut", cut<Pixel>, moving(context.grid(), sizeof(Pixel) + 1), job);
}

void run(const Call& call, const Context& context) {
  with_job(call, [&](const auto& job) { run_typed(job, context); });
}

}  // namespace

Rung naive() {
  return {{.summary = "One thread a pixel, which adds up the whole of its adaptive window.",
           .stages = {"histogram", "otsu", "li", "cut"},
           .blocks = {.preferred = {32, 8}},
           .depth = Depth::any},
          run,
          reserve<Otsu>,
          run,
          reserve<DeepOtsu>};
}

}  // namespace kernelscope::detail::threshold

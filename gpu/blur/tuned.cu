// Blur, tuned: 16 columns a thread, two pixels an instruction.
//
// A thread walks down its columns with the rows above in registers. A column sum fits 16 bits, so
// one 32-bit multiply does two columns. The row pass feeds those pairs to dp2a, which does two
// taps at once. A 5x5 blur then costs about eight instructions a pixel. A smaller image gets
// shorter walks, and there the launch is most of the time.
//
// At 16 bits a thread has 8 columns, and a column sum takes a register. The row pass needs 64 bits,
// unless the taps are whole 256ths, as those of the small sizes are when no sigma is given.
#include "gpu/blur/column_pairs.cuh"

namespace kernelscope::detail::blur {
namespace {

using namespace paired;

constexpr int rows_per_warp = 4;

template <int radius, bool batched, class Pixel, class Total>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    walk_staged(Plane<const Pixel> gray, Plane<Pixel> blurred, Weights<radius, Total> weights,
                int rows) {
  walk(stage_strip<reflect, batched>(gray, rows, radius), blurred, weights);
}

template <int radius, class Total, class Pixel>
void launch(const JobOf<Pixel>& job, const Context& context) {
  const auto weights = pack<radius, Total>(job.taps);
  const int rows = rows_to_fill(context, radius, rows_per_warp);
  if constexpr (radius <= max_streamed_radius) {
    if (can_stream(as_bytes(job.gray)) && has_aligned_rows(job.blurred)) {
      return context.launch(
          "smooth", walk_streamed<radius, rows_per_warp, GrayPixels<Pixel>, Total>,
          streamed_grid(context, rows), as_bytes(job.gray), job.blurred, weights, rows, {});
    }
  }
  constexpr bool one_kernel_serves =
      sizeof(Pixel) > 1 || radius == 0 || radius > max_register_radius;
  context.launch("smooth",
                 context.images > 1 ? walk_staged<radius, true, Pixel, Total>
                                    : walk_staged<radius, one_kernel_serves, Pixel, Total>,
                 strip_grid(context, rows, radius), job.gray, job.blurred, weights, rows);
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  with_fixed_radius(job, [&](auto radius, JobOf<Pixel> fixed) {
    if constexpr (sizeof(Pixel) > 1 && radius() > 0 && radius() <= max_register_radius) {
      if (std::ranges::all_of(fixed.taps.weights, [](int tap) { return tap % 256 == 0; })) {
        for (int& tap : fixed.taps.weights) tap /= 256;
        return launch<radius(), u32>(fixed, context);
      }
    }
    launch<radius(), Sum<Pixel>>(fixed, context);
  });
}

}  // namespace

Rung tuned() {
  return {{.summary = "A thread walks down 16 columns in registers, two pixels an instruction.",
           .stages = {"smooth"},
           .blocks = stacked_warps(4, max_strip_warps),
           .drawback = "A small image takes little but the launch, and it has more code to fetch.",
           .depth = Depth::bits16},
          run<u8>,
          nullptr,
          run<u16>};
}

}  // namespace kernelscope::detail::blur

// Morph, tuned: 16 columns a thread (extremes.cuh), and a kernel for each kind of element.
//
// any element    takes steps that grow with the radius, not with the area.
// large squares  share most of their rows between neighbouring outputs, and widen by tripling.
// square of 3    opens or closes in one launch, with the image between in registers.
//
// Any other opening or closing is two launches, with the whole image through memory between. A
// large disc is slowest, as no two of its rows share any work.
#include "gpu/device/strip.cuh"
#include "gpu/morph/extremes.cuh"
#include "gpu/morph/job.hpp"

namespace kernelscope::detail::morph {
namespace {

constexpr int least_large_radius = 3;
constexpr int rows_per_warp = 4;

// A thread takes in the element's rows from the middle outwards. Whenever the next is narrower, it
// first widens what it has by the difference, so every row ends up widened by its own reach:
//
//     . . # . .      row 2: taken in last, and never widened
//     # # # # #      rows 0 and 1: taken in first, and then widened twice
//     # # # # #
template <bool dilates>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    any_element(const __grid_constant__ Pass pass, int rows) {
  const Element& element = pass.element;
  const Strip strip = stage_strip<repeat>(pass.from, rows, element.radius);
  strip.write<1>(pass.to, [&](int row) {
    Extremes so_far = strip.row(row);
    int reach = element.radius;
#pragma unroll 1
    for (int dy = 1; dy <= element.radius; ++dy) {
#pragma unroll 1
      for (; reach > element.reach[dy]; --reach) so_far.widen<dilates, 1>();
      so_far.take_in<dilates>(strip.row(row - dy), strip.row(row + dy));
    }
#pragma unroll 1
    for (; reach > 0; --reach) so_far.widen<dilates, 1>();
    return so_far.pixels();
  });
}

// A step may be as long as the stretch that each pixel stands for already, which triples it.
template <bool dilates>
__device__ void widen_by(Extremes& row, int reach) {
  const auto take = [&](int step) { return reach >= step && (reach -= step, true); };
  if (take(1)) row.widen<dilates, 1>();
  if (take(3)) row.widen<dilates, 3>();
  if (take(8)) row.widen<dilates, 8>();
  if (take(4)) row.widen<dilates, 4>();
  if (take(3)) row.widen<dilates, 3>();
  if (take(2)) row.widen<dilates, 2>();
  if (take(1)) row.widen<dilates, 1>();
}

// A warp's four outputs, one below the other, have all but three rows each in common. At size 7:
//
//   input row   -3 -2 -1  0  1  2  3  4  5  6
//   output 0     #  #  #  =  =  =  =
//   output 1        #  #  =  =  =  =  #
//   output 3              =  =  =  =  #  #  #
template <bool dilates>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    large_square(const __grid_constant__ Pass pass) {
  constexpr int own_rows = rows_per_warp - 1;
  const int radius = pass.element.radius;
  const Strip strip = stage_strip<repeat>(pass.from, rows_per_warp, radius);
  if (strip.rows <= 0) return;
  Extremes common = strip.row(radius);
#pragma unroll 2
  for (int top = own_rows - radius, bottom = radius - 1; top <= bottom; ++top, --bottom) {
    common.take_in<dilates>(strip.row(top), strip.row(bottom));
  }
  strip.write<1>(pass.to, [&](int row) {
    const auto own = [&](int i) {
      return strip.row(row + i < own_rows ? row - radius + i : row + radius - (own_rows - 1 - i));
    };
    Extremes so_far = own(0);
    so_far.take_in<dilates>(own(1), own(2));
    so_far.take_in<dilates>(common, common);
    widen_by<dilates>(so_far, radius);
    return so_far.pixels();
  });
}

// A square of 3 that slides down the rows that it is given.
template <bool dilates>
struct SlidingSquare {
  // Around the row before this one.
  __device__ Extremes slide(const Extremes& row) {
    Extremes square = row;
    square.take_in<dilates>(older, newer);
    square.widen<dilates, 1>();
    older = newer;
    newer = row;
    return square;
  }

  Extremes older;
  Extremes newer;
};

// At size 5 this would hold so many rows in registers that few warps fit.
template <bool closes>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    square_of_3_twice(Plane<const u8> from, Plane<u8> to, int rows) {
  const Strip strip = stage_strip<repeat>(from, rows, 2);
  if (strip.rows <= 0) return;
  SlidingSquare<closes> first{strip.row(-2), strip.row(-1)};
  // Outside the image, the first result must take no part in the second.
  const auto between = [&](int row) {
    Extremes pixels = first.slide(strip.row(row + 1));
    const u32 row_inside = from.contains(0, strip.y + row) ? ~0U : 0;
    const auto keep = [&](u32& pair, int x) {
      const u32 inside = row_inside & ((from.contains(x, 0) ? 0xffffU : 0) |
                                       (from.contains(x + 2, 0) ? 0xffff0000U : 0));
      pair = closes ? pair | ~inside : pair & inside;
    };
    for (int i = 0; i < Extremes::words; ++i) {
      keep(pixels.even[i], strip.x + 4 * i);
      keep(pixels.odd[i], strip.x + 4 * i + 1);
    }
    return pixels;
  };
  const Extremes above = between(-1);
  SlidingSquare<!closes> second{above, between(0)};
  strip.write<2>(to, [&](int row) { return second.slide(between(row + 1)).pixels(); });
}

void run(const Job& job, const Context& context) {
  const int radius = job.element.radius;
  const int rows = rows_to_fill(context, radius, rows_per_warp);
  const bool is_square = job.element.reach[radius] == radius;
  const bool closes = job.action == MorphAction::close;
  if ((closes || job.action == MorphAction::open) && is_square && radius == 1) {
    return context.launch(closes ? "close" : "open",
                          closes ? square_of_3_twice<true> : square_of_3_twice<false>,
                          moving(strip_grid(context, rows, 2), 2), job.gray, job.morphed, rows);
  }
  job.each_pass(context.scratch<Between>(), [&](const Pass& pass) {
    if (is_square && radius >= least_large_radius && rows == rows_per_warp) {
      return context.launch(pass.stage(), pass.dilates ? large_square<true> : large_square<false>,
                            moving(strip_grid(context, rows, radius), 2), pass);
    }
    context.launch(pass.stage(), pass.dilates ? any_element<true> : any_element<false>,
                   moving(strip_grid(context, rows, radius), 2), pass, rows);
  });
}

}  // namespace

Rung<Job> tuned() {
  return {
      {.summary = "16 columns a thread, widened in registers: steps for the radius, not the area.",
       .stages = {"erode", "dilate", "open", "close"},
       .blocks = stacked_warps(4, max_strip_warps),
       .drawback = "A small image gives it few warps, each with several rows to walk."},
      run,
      reserve<Between>};
}

}  // namespace kernelscope::detail::morph

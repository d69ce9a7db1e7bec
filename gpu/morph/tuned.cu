// Morph, tuned: 16 bytes of a row to a thread (extremes.cuh), and a kernel for each kind of
// element.
//
// any element    takes steps that grow with the radius, not with the area.
// large squares  share most of their rows between neighbouring outputs, and widen by tripling.
// small squares  open or close in one launch, with the image between in registers.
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
template <bool dilates, class Pixel>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    any_element(const __grid_constant__ Pass<Pixel> pass, int rows) {
  const Element& element = pass.element;
  const Strip<Pixel> strip = stage_strip<repeat>(pass.from, rows, element.radius);
  strip.template write<1>(pass.to, [&](int row) {
    Extremes<Pixel> so_far = strip.row(row);
    int reach = element.radius;
#pragma unroll 1
    for (int dy = 1; dy <= element.radius; ++dy) {
#pragma unroll 1
      for (; reach > element.reach[dy]; --reach) so_far.template widen<dilates, 1>();
      so_far.template take_in<dilates>(strip.row(row - dy), strip.row(row + dy));
    }
#pragma unroll 1
    for (; reach > 0; --reach) so_far.template widen<dilates, 1>();
    return so_far.pixels();
  });
}

// A step may be as long as the stretch that each pixel stands for already, which triples it.
template <bool dilates, class Pixel>
__device__ void widen_by(Extremes<Pixel>& row, int reach) {
  const auto take = [&](int step) { return reach >= step && (reach -= step, true); };
  if (take(1)) row.template widen<dilates, 1>();
  if (take(3)) row.template widen<dilates, 3>();
  if (take(8)) row.template widen<dilates, 8>();
  if (take(4)) row.template widen<dilates, 4>();
  if (take(3)) row.template widen<dilates, 3>();
  if (take(2)) row.template widen<dilates, 2>();
  if (take(1)) row.template widen<dilates, 1>();
}

// A warp's four outputs, one below the other, have all but three rows each in common. At size 7:
//
//   input row   -3 -2 -1  0  1  2  3  4  5  6
//   output 0     #  #  #  =  =  =  =
//   output 1        #  #  =  =  =  =  #
//   output 3              =  =  =  =  #  #  #
template <bool dilates, class Pixel>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    large_square(const __grid_constant__ Pass<Pixel> pass) {
  constexpr int own_rows = rows_per_warp - 1;
  const int radius = pass.element.radius;
  const Strip<Pixel> strip = stage_strip<repeat>(pass.from, rows_per_warp, radius);
  if (strip.rows <= 0) return;
  Extremes<Pixel> common = strip.row(radius);
#pragma unroll 2
  for (int top = own_rows - radius, bottom = radius - 1; top <= bottom; ++top, --bottom) {
    common.template take_in<dilates>(strip.row(top), strip.row(bottom));
  }
  strip.template write<1>(pass.to, [&](int row) {
    const auto own = [&](int i) {
      return strip.row(row + i < own_rows ? row - radius + i : row + radius - (own_rows - 1 - i));
    };
    Extremes<Pixel> so_far = own(0);
    so_far.template take_in<dilates>(own(1), own(2));
    so_far.template take_in<dilates>(common, common);
    widen_by<dilates>(so_far, radius);
    return so_far.pixels();
  });
}

// A square that slides down the rows that it is given.
template <bool dilates, int radius, class Pixel>
struct SlidingSquare {
  // Around the row that is `radius` before this one.
  __device__ Extremes<Pixel> slide(const Extremes<Pixel>& row) {
    Extremes<Pixel> square = row;
    for (int i = 0; i < radius; ++i)
      square.template take_in<dilates>(earlier[2 * i], earlier[2 * i + 1]);
    for (int i = 0; i < radius; ++i) square.template widen<dilates, 1>();
    for (int i = 1; i < 2 * radius; ++i) earlier[i - 1] = earlier[i];
    earlier[2 * radius - 1] = row;
    return square;
  }

  Extremes<Pixel> earlier[2 * radius];
};

template <bool closes, int radius, class Pixel>
__global__ void __launch_bounds__(threads_in(max_strip_warps), 3)
    square_twice(Plane<const Pixel> from, Plane<Pixel> to, int rows) {
  const Strip<Pixel> strip = stage_strip<repeat>(from, rows, 2 * radius);
  if (strip.rows <= 0) return;
  SlidingSquare<closes, radius, Pixel> first;
  for (int i = 0; i < 2 * radius; ++i) first.earlier[i] = strip.row(i - 2 * radius);
  // Outside the image, the first result must take no part in the second.
  const int x = strip.x / strip.depth;
  const bool is_at_an_edge = any_lane(
      !from.contains(x, strip.y - radius) ||
      !from.contains(x + vector_bytes / strip.depth - 1, strip.y + strip.rows - 1 + radius));
  const auto between = [&](int row) {
    Extremes<Pixel> pixels = first.slide(strip.row(row + radius));
    if (is_at_an_edge) pixels.template drop_outside<!closes>(from, x, strip.y + row);
    return pixels;
  };
  SlidingSquare<!closes, radius, Pixel> second;
#pragma unroll
  for (int i = 0; i < 2 * radius; ++i) second.earlier[i] = between(i - radius);
  strip.template write<2>(to,
                          [&](int row) { return second.slide(between(row + radius)).pixels(); });
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  // A row of bytes takes twice the registers, so a larger square would leave room for few warps.
  constexpr int most_small_radius = sizeof(Pixel);
  const int radius = job.element.radius;
  const int rows = rows_to_fill(context, radius, rows_per_warp);
  const auto grid = [&](int walked, int halo) {
    return moving(strip_grid(context, walked, halo), 2 * sizeof(Pixel));
  };
  const bool is_square = job.element.reach[radius] == radius;
  const bool closes = job.action == MorphAction::close;
  if ((closes || job.action == MorphAction::open) && is_square && radius >= 1 &&
      radius <= most_small_radius) {
    auto* const opening =
        radius == 1 ? square_twice<false, 1, Pixel> : square_twice<false, most_small_radius, Pixel>;
    auto* const closing =
        radius == 1 ? square_twice<true, 1, Pixel> : square_twice<true, most_small_radius, Pixel>;
    // The rows above and below a walk cost as much as those in it.
    const int walked = rows_to_fill(context, radius, rows_per_warp * sizeof(Pixel));
    return context.launch(closes ? "close" : "open", closes ? closing : opening,
                          grid(walked, 2 * radius), job.gray, job.morphed, walked);
  }
  job.each_pass(context.scratch<Between<Pixel>>(), [&](const Pass<Pixel>& pass) {
    if (is_square && radius >= least_large_radius && rows == rows_per_warp) {
      return context.launch(pass.stage(),
                            pass.dilates ? large_square<true, Pixel> : large_square<false, Pixel>,
                            grid(rows, radius), pass);
    }
    context.launch(pass.stage(),
                   pass.dilates ? any_element<true, Pixel> : any_element<false, Pixel>,
                   grid(rows, radius), pass, rows);
  });
}

}  // namespace

Rung tuned() {
  return {
      {.summary = "16 columns a thread, widened in registers: steps for the radius, not the area.",
       .stages = {"erode", "dilate", "open", "close"},
       .blocks = stacked_warps(4, max_strip_warps),
       .drawback = "A small image gives it few warps, each with several rows to walk.",
       .depth = Depth::bits16},
      run<u8>,
      reserve<Between<u8>>,
      run<u16>,
      reserve<Between<u16>>};
}

}  // namespace kernelscope::detail::morph

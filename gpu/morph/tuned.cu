// Morph, tuned: 16 columns a thread (extremes.cuh), and a kernel for each kind of element.
//
// any element    takes steps that grow with the radius, not with the area.
// large squares  share most of their rows between neighbouring outputs, and widen by tripling.
// small squares  open or close in one launch, with the image between in registers.
//
// Any other opening or closing is two launches, with the whole image through memory between. A
// large disc is slowest, as no two of its rows share any work.
#include "gpu/morph/extremes.cuh"
#include "gpu/morph/job.hpp"
#include "gpu/runtime/strip.cuh"

namespace kernelscope::detail::morph {
namespace {

constexpr int max_small_radius = 2;
constexpr int rows_that_share = 4;

// A taller strip spends less on its halo, but a block's rows must fit 48 KB of shared memory.
int rows_per_warp(const Context& context, int halo) {
  return halo > max_small_radius && context.block.height <= 4 ? 8 : 4;
}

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

// Four outputs, one below the other, have all but three rows each in common. At size 7:
//
//   input row   -3 -2 -1  0  1  2  3  4  5  6
//   output 0     #  #  #  =  =  =  =
//   output 1        #  #  =  =  =  =  #
//   output 3              =  =  =  =  #  #  #
template <bool dilates>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    large_square(const __grid_constant__ Pass pass, int rows) {
  constexpr int own_rows = rows_that_share - 1;
  const int radius = pass.element.radius;
  const Strip strip = stage_strip<repeat>(pass.from, rows, radius);
  Extremes common{};
  strip.write<1>(pass.to, [&](int row) {
    const int place = row % rows_that_share;
    if (place == 0) {
      common = strip.row(row + radius);
#pragma unroll 2
      for (int top = own_rows - radius, bottom = radius - 1; top <= bottom; ++top, --bottom) {
        common.take_in<dilates>(strip.row(row + top), strip.row(row + bottom));
      }
    }
    const auto own = [&](int i) {
      return strip.row(place + i < own_rows ? row - radius + i : row + radius - (own_rows - 1 - i));
    };
    Extremes so_far = own(0);
    so_far.take_in<dilates>(own(1), own(2));
    so_far.take_in<dilates>(common, common);
    widen_by<dilates>(so_far, radius);
    return so_far.pixels();
  });
}

// A square that slides down the rows that it is given, as `radius` windows of three in a chain.
template <bool dilates, int radius>
class SlidingSquare {
 public:
  // Returns the extremes down the columns, around the row that is `radius` before this one.
  __device__ Extremes add(Extremes row) {
    for (auto& [older, newer] : windows_) {
      const Extremes given = row;
      row.take_in<dilates>(older, newer);
      older = newer;
      newer = given;
    }
    return row;
  }

  __device__ Extremes slide(const Extremes& row) {
    Extremes columns = add(row);
    radius == 1 ? columns.widen<dilates, 1>() : columns.widen_twice<dilates>();
    return columns;
  }

 private:
  Extremes windows_[radius][2] = {};
};

template <bool closes, int radius>
__global__ void __launch_bounds__(threads_in(max_strip_warps))
    small_square_twice(Plane<const u8> from, Plane<u8> to, int rows) {
  const Strip strip = stage_strip<repeat>(from, rows, 2 * radius);
  const auto halves_inside = [&](int x) {
    return (from.contains(x, 0) ? 0xffffU : 0) | (from.contains(x + 2, 0) ? 0xffff0000U : 0);
  };
  SlidingSquare<closes, radius> first;
  SlidingSquare<!closes, radius> second;
  // Outside the image, the first result must take no part in the second.
  const auto between = [&](int row) {
    Extremes pixels = first.slide(strip.row(row + radius));
    const u32 row_inside = from.contains(0, strip.y + row) ? ~0U : 0;
    const auto keep = [&](u32& pair, int x) {
      const u32 inside = halves_inside(x) & row_inside;
      pair = closes ? pair | ~inside : pair & inside;
    };
    for (int i = 0; i < Extremes::words; ++i) {
      keep(pixels.even[i], strip.x + 4 * i);
      keep(pixels.odd[i], strip.x + 4 * i + 1);
    }
    return pixels;
  };

#pragma unroll
  for (int row = -2 * radius; row < 0; ++row) first.add(strip.row(row));
#pragma unroll
  for (int row = -radius; row < radius; ++row) second.add(between(row));
  strip.write<2>(to, [&](int row) { return second.slide(between(row + radius)).pixels(); });
}

void run(const Job& job, const Context& context) {
  const int radius = job.element.radius;
  const bool is_square = job.element.reach[radius] == radius;
  const bool closes = job.action == MorphAction::close;
  if ((closes || job.action == MorphAction::open) && is_square && radius >= 1 &&
      radius <= max_small_radius) {
    constexpr std::array kernels{small_square_twice<false, 1>, small_square_twice<true, 1>,
                                 small_square_twice<false, 2>, small_square_twice<true, 2>};
    const int rows = rows_per_warp(context, 2 * radius);
    return context.launch(
        closes ? "close" : "open", kernels.at(2 * (radius - 1) + (closes ? 1 : 0)),
        moving(strip_grid(context, rows, 2 * radius), 2), job.gray, job.morphed, rows);
  }
  job.each_pass(context.scratch<Between>(), [&](const Pass& pass) {
    const bool is_large_square = is_square && radius > max_small_radius;
    const auto erode = is_large_square ? large_square<false> : any_element<false>;
    const auto dilate = is_large_square ? large_square<true> : any_element<true>;
    const int rows = rows_per_warp(context, is_large_square ? radius : 0);
    context.launch(pass.stage(), pass.dilates ? dilate : erode,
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

// The sums of a few pixels in 32 bits, with coordinates that count from a corner nearby.
//
// Warps and shared memory add 32 bits in one instruction, and 64 in several. Moving the corner by
// (a, b) needs only the sums themselves, as in sum (x + a)^2 = sum x^2 + 2 a sum x + n a^2.
#pragma once

#include "gpu/measure/sums_table.cuh"

namespace kernelscope::detail::measure {

template <class Sum>
struct Moments {
  Sum x;
  Sum y;
  Sum xx;
  Sum yy;
  Sum xy;

  // With a added to each x of the n pixels, and b to each y.
  template <class Wider>
  [[nodiscard]] __device__ Moments<Wider> moved(Wider n, Wider a, Wider b) const {
    return {x + n * a, y + n * b, xx + a * (2 * Wider{x} + n * a), yy + b * (2 * Wider{y} + n * b),
            xy + a * y + b * (x + n * a)};
  }
};

// All zeros is empty.
struct NearSums {
  enum Field : u8 {
    x,
    y,
    xx,
    yy,
    xy,
    sides,
    corners,
    intensity,
    low_squares,
    high_squares,
    inverted_min,
    max,
    fields
  };
  static constexpr int totals = inverted_min;  // those after them grow by a maximum
  static constexpr int low_square_bits = 19;

  __device__ void set(const Moments<u32>& moments) {
    at[x] = moments.x;
    at[y] = moments.y;
    at[xx] = moments.xx;
    at[yy] = moments.yy;
    at[xy] = moments.xy;
  }

  // Those of up to 64 pixels of 16 bits, which take 38 bits. Each part leaves room to add 4,096.
  __device__ void set_squares(u64 squares) {
    at[low_squares] = static_cast<u32>(squares) & low_bits(low_square_bits);
    at[high_squares] = static_cast<u32>(squares >> low_square_bits);
  }

  // `corner` is where its coordinates count from.
  __device__ void vote(Object object, int2 corner, const SumsTable& table) const {
    const Moments<u64> far = Moments<u32>{at[x], at[y], at[xx], at[yy], at[xy]}.moved<u64>(
        bounds.area(), corner.x, corner.y);
    table.vote(
        object, bounds,
        {far.x, far.y, far.xx, far.yy, far.xy, at[sides], at[corners], at[intensity],
         ~at[inverted_min], at[max], at[low_squares] + (u64{at[high_squares]} << low_square_bits)});
  }

  Bounds bounds;  // in the image
  u32 at[fields];
};

// The sums of all the lanes in `group`, in each of them. Only those lanes call it.
__device__ inline NearSums merge_lanes(u32 group, const NearSums& own) {
  NearSums merged{tables::merge_lanes(group, own.bounds), {}};
#pragma unroll
  for (int i = 0; i < NearSums::fields; ++i) {
    merged.at[i] = i < NearSums::totals ? lanes_sum(group, own.at[i]) : lanes_max(group, own.at[i]);
  }
  return merged;
}

}  // namespace kernelscope::detail::measure

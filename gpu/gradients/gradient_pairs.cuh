// The gradient of 16 pixels, two at a time in half precision. Canny shares it.
//
// A byte padded to 16 bits is already a half: a subnormal worth byte x 2^-24. So nothing is
// converted, and sums up to 2048 of that unit are exact. Pixel i is paired with pixel i + 8, which
// makes a pair's neighbours whole registers too.
#pragma once

#include "gpu/device/halves.cuh"
#include "gpu/device/strip.cuh"

namespace kernelscope::detail::gradients {

constexpr int pairs_per_lane = vector_bytes / 2;

// What one gray level is worth.
constexpr float unit = 0x1p-24F;

// The second of one pair and the first of another.
__device__ inline half2 straddle(half2 a, half2 b) {
  return halves_of(__byte_perm(bits_of(a), bits_of(b), middle_halves));
}
__device__ inline half2 from_left_lane(half2 pair) {
  return halves_of(__shfl_up_sync(all_lanes, bits_of(pair), 1));
}
__device__ inline half2 from_right_lane(half2 pair) {
  return halves_of(__shfl_down_sync(all_lanes, bits_of(pair), 1));
}

__device__ inline float2 straddle(float2 a, float2 b) { return {a.y, b.x}; }
__device__ inline float2 from_left_lane(float2 pair) {
  return {0, __shfl_up_sync(all_lanes, pair.y, 1)};
}
__device__ inline float2 from_right_lane(float2 pair) {
  return {__shfl_down_sync(all_lanes, pair.x, 1), 0};
}

// A lane's 16 values of one row. Index i, from -1 to 8, holds columns i and i + 8.
template <class Pair>
struct PairRow {
  Pair pairs[pairs_per_lane + 2];

  __device__ Pair& operator[](int i) { return pairs[i + 1]; }
  __device__ Pair operator[](int i) const { return pairs[i + 1]; }

  // Fills in -1 and 8. The whole warp calls it.
  __device__ void fetch_halo() {
    const Pair first = (*this)[0];
    const Pair last = (*this)[pairs_per_lane - 1];
    (*this)[-1] = straddle(from_left_lane(last), last);
    (*this)[pairs_per_lane] = straddle(first, from_right_lane(first));
  }
};

__device__ inline PairRow<half2> pair_up(Vector pixels) {
  PairRow<half2> row;
#pragma unroll
  for (int i = 0; i < pairs_per_lane; i += 2) {
    const u32 two_pairs = __byte_perm(pixels.words[i / 4], pixels.words[i / 4 + 2],
                                      i % 4 == 0 ? low_halves : high_halves);
    row[i] = halves_of(two_pairs & 0x00ff00ff);
    row[i + 1] = halves_of(__byte_perm(two_pairs, 0, widen_odd_bytes));
  }
  row.fetch_halo();
  return row;
}

struct GradientRow {
  half2 dx[pairs_per_lane];
  half2 dy[pairs_per_lane];
};

// Walks down a strip, keeping the rows above in registers.
class GradientWalker {
 public:
  // Ready to give the gradient of the strip's row `first`.
  template <class AnyStrip>
  __device__ GradientWalker(AnyStrip& strip, int first)
      : above_(pair_up(strip.row(first - 1))), centre_(pair_up(strip.row(first))) {}

  __device__ GradientRow advance(Vector next_pixels) {
    const half2 two = __float2half2_rn(2);
    const PairRow<half2> below = pair_up(next_pixels);
    PairRow<half2> smoothed;
    PairRow<half2> change;
#pragma unroll
    for (int i = -1; i <= pairs_per_lane; ++i) {
      smoothed[i] = __hfma2(centre_[i], two, above_[i] + below[i]);
      change[i] = below[i] - above_[i];
    }
    above_ = centre_;
    centre_ = below;

    GradientRow gradient;
#pragma unroll
    for (int i = 0; i < pairs_per_lane; ++i) {
      gradient.dx[i] = smoothed[i + 1] - smoothed[i - 1];
      gradient.dy[i] = __hfma2(change[i], two, change[i - 1] + change[i + 1]);
    }
    return gradient;
  }

 private:
  PairRow<half2> above_;
  PairRow<half2> centre_;
};

// Exact: the largest is below 2^24 units squared.
__device__ inline float2 squared_length(half2 dx, half2 dy) {
  const float2 x = __half22float2(dx);
  const float2 y = __half22float2(dy);
  return {x.x * x.x + y.x * y.x, x.y * x.y + y.y * y.y};
}

}  // namespace kernelscope::detail::gradients

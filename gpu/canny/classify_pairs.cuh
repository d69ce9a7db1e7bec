// Canny's rules for two pixels at a time, without a branch.
//
// A mask has all 16 bits of a pixel's half set where a test holds. L1 magnitudes are exact in
// half2; L2's need a float each. Comparisons and logic share one half-rate unit, so the last tests
// are done by arithmetic instead: magnitudes are whole numbers, and a - b clamped to 0..1 is a > b.
#pragma once

#include "gpu/canny/job.hpp"
#include "gpu/canny/port_hysteresis.cuh"
#include "gpu/gradients/gradient_pairs.cuh"

namespace kernelscope::detail::canny {

using gradients::PairRow;
using gradients::pairs_per_lane;

// Gradients come in units of 2^-24. Two factors make their magnitudes whole numbers: the first
// leaves room for the fractions of the direction test. Either is 0 outside the image.
constexpr float row_scale = 0x1p14F;
constexpr float column_scale = 0x1p10F;

// |dx| + |dy| and |dx| - |dy|, times the row's scale.
struct Sizes {
  half2 sum;
  half2 difference;
};

__device__ inline Sizes sizes_of(half2 dx, half2 dy, half2 scale) {
  const half2 rise = __hmul2_rn(__habs2(dy), scale);
  return {__hfma2(__habs2(dx), scale, rise), __hfma2(__habs2(dx), scale, -rise)};
}

struct L1 {
  using Pair = half2;

  __device__ static Pair constant(int value) {
    return __half2half2(__int2half_rn(min(value, 2047)));
  }
  __device__ static Pair magnitude(half2 dx, half2 dy, half2 scale) {
    return sizes_of(dx, dy, scale).sum;
  }
  __device__ static Pair times(Pair a, half2 factor) { return a * factor; }
  __device__ static Pair less_one(Pair a) { return a - __float2half2_rn(1); }
  __device__ static Pair larger(Pair a, Pair b) { return extreme_halves<true>(a, b); }
  __device__ static half2 exceeds(Pair a, Pair b) { return __hsub2_sat(a, b); }
  __device__ static Pair choose(u32 mask, Pair yes, Pair no) {
    return halves_of(select_bits(mask, bits_of(yes), bits_of(no)));
  }
};

struct L2 {
  using Pair = float2;

  __device__ static Pair constant(int value) {
    return {static_cast<float>(value), static_cast<float>(value)};
  }
  __device__ static Pair magnitude(half2 dx, half2 dy, half2 scale) {
    const float factor = __low2float(scale) / gradients::unit;
    const float2 squared = gradients::squared_length(dx, dy);
    return {squared.x * factor, squared.y * factor};
  }
  __device__ static Pair times(Pair a, half2 factor) {
    return {a.x * __low2float(factor), a.y * __high2float(factor)};
  }
  __device__ static Pair less_one(Pair a) { return {a.x - 1, a.y - 1}; }
  __device__ static Pair larger(Pair a, Pair b) { return {fmaxf(a.x, b.x), fmaxf(a.y, b.y)}; }
  __device__ static half2 exceeds(Pair a, Pair b) {
    return __floats2half2_rn(__saturatef(a.x - b.x), __saturatef(a.y - b.y));
  }
  __device__ static Pair choose(u32 mask, Pair yes, Pair no) {
    return {(mask & 1) != 0 ? yes.x : no.x, mask >> 31 != 0 ? yes.y : no.y};
  }
};

struct DirectionMasks {
  u32 on_axis;
  u32 vertical;  // counts only on an axis
  u32 rising;    // counts only off the axes
};

// prmt can spread a byte's sign over a whole byte.
__device__ inline u32 is_negative(half2 pair) {
  u32 mask = 0;
  asm("prmt.b32 %0, %1, 0, 0xbb99;" : "=r"(mask) : "r"(bits_of(pair)));
  return mask;
}

// A gradient is within 22.5 degrees of an axis when its sizes differ by more than tan 22.5 of their
// sum. A half cannot hold that tangent, so it is split into 1697 / 4096 less 99 / 2^20. The answers
// are the integer test's for every gradient.
__device__ inline DirectionMasks direction_masks(const Sizes& sizes, half2 product) {
  const auto& [sum, difference] = sizes;
  const half2 shortfall = __hfma2(sum, __float2half2_rn(1697.0F / 4096), -__habs2(difference));
  const half2 excess = __hmul2_rn(sum, __float2half2_rn(99 * 0x1p-20F));
  return {__hlt2_mask(shortfall, excess), is_negative(difference), is_negative(product)};
}

// Walks down a strip, one row behind the gradient.
template <class Norm, class AnyStrip>
class Classifier {
 public:
  __device__ Classifier(AnyStrip& strip, const Job& job)
      : strip_(strip),
        height_(job.gray.height),
        low_(Norm::constant(job.thresholds.low)),
        high_(Norm::constant(job.thresholds.high)),
        gradients_(strip, -1) {
    const auto inside = [&](int i) {
      return strip.x + i >= 0 && strip.x + i < job.gray.width ? column_scale : 0.0F;
    };
#pragma unroll
    for (int i = 0; i < pairs_per_lane; ++i) {
      column_scales_[i] = __floats2half2_rn(inside(i), inside(i + pairs_per_lane));
    }
    above_ = measure(-1).magnitudes;
    centre_ = measure(0);
  }

  // Rows are taken in order, from 0.
  __device__ StateBits classify(int row) {
    const Row below = measure(row + 1);
    // A row with no gradient above the low threshold, as in a sky or on paper, skips half the work.
    Pair peak = centre_.magnitudes[0];
#pragma unroll
    for (int i = 1; i < pairs_per_lane; ++i) peak = Norm::larger(peak, centre_.magnitudes[i]);
    const StateBits states = any_lane(bits_of(Norm::exceeds(peak, low_)) != 0) ? judge(below) : 0;
    above_ = centre_.magnitudes;
    centre_ = below;
    return states;
  }

 private:
  using Pair = typename Norm::Pair;

  struct Row {
    PairRow<Pair> magnitudes;
    Sizes sizes[pairs_per_lane];
    half2 products[pairs_per_lane];  // of dx and dy
  };

  __device__ StateBits judge(const Row& below) const {
    // Whole numbers added to 1024 show in the low bits of a half.
    half2 candidates = __float2half2_rn(1024);
    half2 high = candidates;
#pragma unroll
    for (int i = 0; i < pairs_per_lane; ++i) {
      const Pair m = centre_.magnitudes[i];
      const Pair to_beat = Norm::larger(strongest_rival(i, below.magnitudes), low_);
      const half2 bit = __float2half2_rn(static_cast<float>(1 << i));
      candidates = __hfma2(Norm::exceeds(m, to_beat), bit, candidates);
      high = __hfma2(Norm::exceeds(m, high_), bit, high);
    }
    const u32 strong = bits_of(candidates) & bits_of(high);
    return __byte_perm(strong, bits_of(candidates) ^ strong, even_bytes);
  }

  __device__ Row measure(int row) {
    const gradients::GradientRow gradient = gradients_.advance(strip_.row(row + 1));
    const bool in_image = strip_.y + row >= 0 && strip_.y + row < height_;
    const half2 scale = __float2half2_rn(in_image ? row_scale : 0);
    Row measured;
#pragma unroll
    for (int i = 0; i < pairs_per_lane; ++i) {
      measured.magnitudes[i] =
          Norm::times(Norm::magnitude(gradient.dx[i], gradient.dy[i], scale), column_scales_[i]);
      measured.sizes[i] = sizes_of(gradient.dx[i], gradient.dy[i], scale);
      measured.products[i] = gradient.dx[i] * gradient.dy[i];
    }
    measured.magnitudes.fetch_halo();
    return measured;
  }

  // A maximum exceeds this. Magnitudes are whole, so `m >= n` is `m > n - 1`.
  __device__ Pair strongest_rival(int i, const PairRow<Pair>& below) const {
    const PairRow<Pair>& centre = centre_.magnitudes;
    const DirectionMasks along = direction_masks(centre_.sizes[i], centre_.products[i]);
    const Pair diagonal = Norm::choose(along.rising, Norm::larger(above_[i + 1], below[i - 1]),
                                       Norm::larger(above_[i - 1], below[i + 1]));
    const Pair vertical = Norm::larger(above_[i], Norm::less_one(below[i]));
    const Pair horizontal = Norm::larger(centre[i - 1], Norm::less_one(centre[i + 1]));
    return Norm::choose(along.on_axis, Norm::choose(along.vertical, vertical, horizontal),
                        diagonal);
  }

  AnyStrip& strip_;
  int height_;
  Pair low_;
  Pair high_;
  half2 column_scales_[pairs_per_lane];
  gradients::GradientWalker gradients_;
  PairRow<Pair> above_;
  Row centre_;
};

}  // namespace kernelscope::detail::canny

// Canny's rules for two pixels at a time, without a branch.
//
// A mask has all 16 bits of a pixel's half set where a test holds. L1 magnitudes are exact in
// half2; L2's need a float each. Comparisons and logic share one half-rate unit, so the last tests
// are done by arithmetic instead: magnitudes are whole numbers, and a - b clamped to 0..1 is a > b.
#pragma once

#include "gpu/canny/job.hpp"
#include "gpu/canny/port_hysteresis.cuh"
#include "gpu/sobel/gradient_pairs.cuh"

namespace kernelscope::detail::canny {

using sobel::bits_of;
using sobel::halves_of;
using sobel::PairRow;
using sobel::pairs_per_lane;

// In both norms, `magnitude` gives 2^-10 of the true value.
constexpr float to_whole_numbers = 1024;

// Its size times 2^14, which leaves room for fractions.
__device__ inline half2 scaled(half2 gradient) {
  return __hmul2_rn(__habs2(gradient), __float2half2_rn(0x1p14F));
}

struct L1 {
  using Pair = half2;

  __device__ static Pair constant(int value) {
    return __half2half2(__int2half_rn(min(value, 2047)));
  }
  __device__ static Pair magnitude(half2 dx, half2 dy) {
    return __hfma2(__habs2(dx), __float2half2_rn(0x1p14F), scaled(dy));
  }
  __device__ static Pair times(Pair a, half2 factor) { return a * factor; }
  __device__ static Pair less_one(Pair a) { return a - __float2half2_rn(1); }
  __device__ static Pair larger(Pair a, Pair b) { return __hmax2(a, b); }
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
  __device__ static Pair magnitude(half2 dx, half2 dy) {
    constexpr float scale = 1 / (sobel::unit * sobel::unit * to_whole_numbers);
    const float2 squared = sobel::squared_length(dx, dy);
    return {squared.x * scale, squared.y * scale};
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
  u32 horizontal;
  u32 vertical;
  u32 rising;  // counts only where neither of the others holds
};

// tan 22.5 degrees is 13573 / 32768, and tan 67.5 is 2 more. A half cannot hold that, so it is
// split into 1697 / 4096 less 3 / 32768, scaled like the rise.
// The answers are the integer test's for every gradient.
__device__ inline DirectionMasks direction_masks(half2 dx, half2 dy) {
  const half2 run = __habs2(dx);
  const half2 rise = scaled(dy);
  const half2 coarse_tangent = __float2half2_rn(1697 * 4);
  const half2 excess = __hmul2_rn(run, __float2half2_rn(1.5F));
  const half2 rise_past_two = __hfma2(run, __float2half2_rn(-32768), rise);

  u32 opposite_signs = 0;  // prmt can spread a byte's sign over a whole byte
  asm("prmt.b32 %0, %1, 0, 0xbb99;" : "=r"(opposite_signs) : "r"(bits_of(dx * dy)));
  return {__hgt2_mask(__hfma2(run, coarse_tangent, -rise), excess),
          __hlt2_mask(__hfma2(run, coarse_tangent, -rise_past_two), excess), opposite_signs};
}

// Walks down a strip, one row behind the gradient.
template <class Norm>
class Classifier {
 public:
  __device__ Classifier(const Strip& strip, const Job& job)
      : strip_(strip),
        height_(job.gray.height),
        low_(Norm::constant(job.thresholds.low)),
        high_(Norm::constant(job.thresholds.high)),
        gradients_(strip, -1) {
    const auto inside = [&](int i) {
      return strip.x + i >= 0 && strip.x + i < job.gray.width ? to_whole_numbers : 0.0F;
    };
#pragma unroll
    for (int i = 0; i < pairs_per_lane; ++i) {
      in_image_[i] = __floats2half2_rn(inside(i), inside(i + pairs_per_lane));
    }
    above_ = measure(-1).magnitudes;
    centre_ = measure(0);
  }

  // Rows are taken in order, from 0.
  __device__ Verdicts classify(int row) {
    const Row below = measure(row + 1);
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
    above_ = centre_.magnitudes;
    centre_ = below;
    const u32 strong = bits_of(candidates) & bits_of(high);
    return __byte_perm(strong, bits_of(candidates) ^ strong, 0x6420);
  }

 private:
  using Pair = typename Norm::Pair;

  struct Row {
    PairRow<Pair> magnitudes;
    DirectionMasks directions[pairs_per_lane];
  };

  __device__ Row measure(int row) {
    const sobel::GradientRow gradient = gradients_.advance(strip_.row(row + 1));
    Row measured;
#pragma unroll
    for (int i = 0; i < pairs_per_lane; ++i) {
      measured.magnitudes[i] =
          Norm::times(Norm::magnitude(gradient.dx[i], gradient.dy[i]), in_image_[i]);
      measured.directions[i] = direction_masks(gradient.dx[i], gradient.dy[i]);
    }
    if (strip_.y + row < 0 || strip_.y + row >= height_) measured.magnitudes = {};
    measured.magnitudes.fetch_halo();
    return measured;
  }

  // A maximum exceeds this. Magnitudes are whole, so `m >= n` is `m > n - 1`.
  __device__ Pair strongest_rival(int i, const PairRow<Pair>& below) const {
    const PairRow<Pair>& centre = centre_.magnitudes;
    const DirectionMasks& along = centre_.directions[i];
    const Pair diagonal = Norm::choose(along.rising, Norm::larger(above_[i + 1], below[i - 1]),
                                       Norm::larger(above_[i - 1], below[i + 1]));
    const Pair vertical = Norm::larger(above_[i], Norm::less_one(below[i]));
    const Pair horizontal = Norm::larger(centre[i - 1], Norm::less_one(centre[i + 1]));
    return Norm::choose(along.horizontal, horizontal,
                        Norm::choose(along.vertical, vertical, diagonal));
  }

  Strip strip_;
  int height_;
  Pair low_;
  Pair high_;
  half2 in_image_[pairs_per_lane];  // a factor: the magnitude outside the image is 0
  sobel::GradientWalker gradients_;
  PairRow<Pair> above_;
  Row centre_;
};

}  // namespace kernelscope::detail::canny

// The gray of 16 pixels, by two dot-product instructions each.
#pragma once

#include "gpu/device/vectors.cuh"
#include "gpu/gray/job.hpp"

namespace kernelscope::detail::gray {

// Weights for a pixel's two halfwords. They are doubled, which puts the gray in byte 2 of the sum.
struct PairWeights {
  u32 from_even[2];  // for a pixel that starts on an even byte
  u32 from_odd[2];
  u32 rounding;
};

inline PairWeights pair_weights(Weights w) {
  const auto pair = [](u32 low, u32 high) { return 2 * low | 2 * high << 16; };
  return {{pair(w.first, w.green), pair(w.third, 0)},
          {pair(0, w.first), pair(w.green, w.third)},
          2 * w.rounding};
}

template <int channels>
__device__ u32 weighted_sum(const Vectors<channels>& bytes, int pixel, const PairWeights& weights) {
  const int first_byte = pixel * channels;
  u32 sum = weights.rounding;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int halfword = first_byte / 2 + i;
    const u32 pair = first_byte % 2 == 0 ? weights.from_even[i] : weights.from_odd[i];
    const u32 word = bytes.words[halfword / 2];
    sum = halfword % 2 == 0 ? __dp2a_lo(pair, word, sum) : __dp2a_hi(pair, word, sum);
  }
  return sum;
}

template <int channels>
__device__ uint4 to_gray(const Vectors<channels>& bytes, const PairWeights& weights) {
  if constexpr (channels == 1) {
    return bytes.get();
  } else {
    const auto sum = [&](int pixel) { return weighted_sum(bytes, pixel, weights); };
    Vector grays;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      grays.words[i] = gather_bytes<2>(sum(4 * i), sum(4 * i + 1), sum(4 * i + 2), sum(4 * i + 3));
    }
    return grays.get();
  }
}

// Of 8 pixels of 16 bits. The dot products take no two 16-bit factors, so these are multiplied.
template <int channels>
__device__ uint4 to_gray(const Vectors<channels>& samples, const Weights& weights) {
  if constexpr (channels == 1) {
    return samples.get();
  } else {
    const auto gray = [&](int pixel) {
      const int first = pixel * channels;
      return weights(samples.half(first), samples.half(first + 1), samples.half(first + 2));
    };
    Vector grays;
#pragma unroll
    for (int i = 0; i < 4; ++i) grays.words[i] = gray(2 * i) | gray(2 * i + 1) << 16;
    return grays.get();
  }
}

}  // namespace kernelscope::detail::gray

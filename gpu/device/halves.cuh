// Two halves as one word, and comparing both halves of a word at once.
#pragma once

#include <cuda_fp16.h>

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

__device__ inline u32 bits_of(half2 pair) { return reinterpret_cast<const u32&>(pair); }
__device__ inline half2 halves_of(u32 bits) { return reinterpret_cast<const half2&>(bits); }

// From sm_90 on, one instruction compares two pairs of 16-bit integers.
#if __CUDA_ARCH__ >= 900
constexpr bool compares_integer_pairs = true;
#else
constexpr bool compares_integer_pairs = false;
#endif

// The greater or the lesser in each half. No half may be NaN.
template <bool greatest>
__device__ half2 extreme_halves(half2 a, half2 b) {
#if __CUDA_ARCH__ >= 800
  return greatest ? __hmax2(a, b) : __hmin2(a, b);
#else
  const u32 takes_first = greatest ? __hlt2_mask(b, a) : __hlt2_mask(a, b);
  return halves_of(select_bits(takes_first, bits_of(a), bits_of(b)));
#endif
}

// The same for two whole numbers in each word, which are at most `most`.
//
// Before sm_90 CUDA's own functions take a word apart, so this reads small numbers as
// floating-point halves instead. Up to 2,047 those are evenly spaced, so that their differences are
// exact, and up to 31,743 they are in the same order.
template <bool greatest, u32 most>
__device__ u32 extreme_pair(u32 a, u32 b) {
#if __CUDA_ARCH__ >= 900
  return greatest ? __vmaxu2(a, b) : __vminu2(a, b);
#else
#if __CUDA_ARCH__ < 800
  if constexpr (most < 2048) {
    const half2 excess = __hsub2_sat(halves_of(a), halves_of(b));
    return bits_of(greatest ? halves_of(b) + excess : halves_of(a) - excess);
  }
#endif
  if constexpr (most < 0x7c00) return bits_of(extreme_halves<greatest>(halves_of(a), halves_of(b)));
  const auto pick = [](u32 x, u32 y) { return greatest ? max(x, y) : min(x, y); };
  return __byte_perm(pick(a << 16, b << 16), pick(a, b), high_halves);
#endif
}

template <bool greatest, u32 most>
__device__ u32 extreme_pair(u32 a, u32 b, u32 c) {
  if constexpr (compares_integer_pairs) {
    return greatest ? __vimax3_u16x2(a, b, c) : __vimin3_u16x2(a, b, c);
  } else {
    return extreme_pair<greatest, most>(extreme_pair<greatest, most>(a, b), c);
  }
}

}  // namespace kernelscope::detail

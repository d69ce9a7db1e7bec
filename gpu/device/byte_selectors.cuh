// Selectors for __byte_perm(a, b, selector). Each hex digit picks one byte of the result, from the
// lowest: 0 to 3 are the bytes of `a`, and 4 to 7 those of `b`.
#pragma once

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail {

// One 16-bit half of `a`, and then one of `b`.
constexpr u32 low_halves = 0x5410;
constexpr u32 high_halves = 0x7632;
constexpr u32 middle_halves = 0x5432;
constexpr u32 outer_halves = 0x7610;

// Two bytes of `a`, and then the same two of `b`.
constexpr u32 even_bytes = 0x6420;
constexpr u32 odd_bytes = 0x7531;

// With 0 as `b`: two bytes of `a`, each widened to 16 bits.
constexpr u32 widen_low_bytes = 0x4140;
constexpr u32 widen_high_bytes = 0x4342;
constexpr u32 widen_odd_bytes = 0x4341;

// Parts of `a`, each twice.
constexpr u32 low_half_twice = 0x1010;
constexpr u32 high_half_twice = 0x3232;
constexpr u32 low_bytes_twice = 0x1100;
constexpr u32 high_bytes_twice = 0x3322;

}  // namespace kernelscope::detail

// Finding the runs of a row's foreground, 64 pixels at a time.
#pragma once

#include <bit>

#include "gpu/cpu/simd.hpp"

namespace kernelscope::detail::cpu {

// The first x from there on that is, or is not, foreground; or else the width.
int next_where(auto simd, const u8* pixels, int x, int width, bool is_foreground) {
  for (; x + 64 <= width; x += 64) {
    const u64 bits = bytes_above(simd, pixels + x, 0);
    if (const u64 found = is_foreground ? bits : ~bits; found != 0)
      return x + std::countr_zero(found);
  }
  while (x < width && (pixels[x] != 0) != is_foreground) ++x;
  return x;
}

// Calls visit(begin, end) for each run of foreground in a row.
template <class Visit>
void each_foreground_run(auto simd, const u8* pixels, int width, const Visit& visit) {
  for (int x = next_where(simd, pixels, 0, width, true); x < width;) {
    const int end = next_where(simd, pixels, x, width, false);
    visit(x, end);
    x = next_where(simd, pixels, end, width, true);
  }
}

}  // namespace kernelscope::detail::cpu

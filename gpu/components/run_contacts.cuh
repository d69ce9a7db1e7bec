// Where the runs of two lines of bits touch.
#pragma once

#include "gpu/device/bit_tiles.cuh"

namespace kernelscope::detail::components {

// Two runs of adjacent lines that touch have one contact, at the start of the later one. The runs
// of a contact at x are run_at(x) in each line.
__device__ inline u32 contacts(u32 own, u32 other, bool diagonals, u32 own_carry = 0,
                               u32 other_carry = 0) {
  return (run_starts(own, own_carry) & (diagonals ? other | other << 1 | other_carry : other)) |
         (run_starts(other, other_carry) & (own << 1 | own_carry) & (diagonals ? ~0U : own));
}

}  // namespace kernelscope::detail::components

// Dividing by a number that is fixed for a launch, with one multiply and one shift.
#pragma once

#include <bit>

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail::bands {

// The factor is the reciprocal rounded up, with enough bits that the excess never reaches the
// quotient.
class Divisor {
 public:
  explicit Divisor(u32 divisor)
      : shift_(std::bit_width(divisor - 1)),
        factor_(static_cast<u32>((u64{1} << (31 + shift_)) / divisor + 1)) {}

  // The dividend must be below 2^31.
  __device__ friend u32 operator/(u32 dividend, Divisor divisor) {
    return __umulhi(2 * dividend, divisor.factor_) >> divisor.shift_;
  }

 private:
  u32 shift_;
  u32 factor_;
};

}  // namespace kernelscope::detail::bands

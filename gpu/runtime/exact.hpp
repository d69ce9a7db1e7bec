// Arithmetic that gives the same bits on a GPU and on a CPU.
#pragma once

#include <cmath>

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

// A product that is rounded before it is added to anything, where a compiler might fuse the two.
KERNELSCOPE_HOST_DEVICE inline double rounded_product(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  const volatile double product = a * b;
  return product;
#endif
}

KERNELSCOPE_HOST_DEVICE inline double to_double(UnsignedWide value) {
  return std::fma(static_cast<double>(static_cast<u64>(value >> 64)), 0x1p64,
                  static_cast<double>(static_cast<u64>(value)));
}

KERNELSCOPE_HOST_DEVICE inline double to_double(Wide value) {
  const double size = to_double(static_cast<UnsignedWide>(value < 0 ? -value : value));
  return value < 0 ? -size : size;
}

// The standard deviation of `count` whole numbers below 2^32, from their sum and their squares'.
KERNELSCOPE_HOST_DEVICE inline double deviation(u32 count, u64 sum, UnsignedWide squares) {
  return std::sqrt(to_double(squares * count - UnsignedWide{sum} * sum)) / count;
}

}  // namespace kernelscope::detail

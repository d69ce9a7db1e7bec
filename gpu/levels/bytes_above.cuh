// Comparing the four bytes of a word with a level at once.
#pragma once

#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::levels {

// A byte exceeds the level when adding 255 - level carries out of it. Only the low seven bits are
// added, so that no carry reaches the next byte, and the carry out is the majority of three:
//
//   byte      a x x x x x x x
//   addend    b y y y y y y y
//   low sum   c . . . . . . .     above = two or more of a, b and c
class BytesAbove {
 public:
  __device__ explicit BytesAbove(int level) : addend_((255 - level) * 0x01010101U) {}

  // 0x80 in each byte that is above, and 0 in the others.
  __device__ u32 operator()(u32 word) const {
    constexpr u32 top_bits = 0x80808080;
    const u32 low_sum = (word & ~top_bits) + (addend_ & ~top_bits);
    return ((word & addend_) | ((word | addend_) & low_sum)) & top_bits;
  }

 private:
  u32 addend_;
};

// A bit for each of 32 bytes that is above the level, or with `invert` is not. Only the first
// `available` count.
__device__ inline u32 bits_above(const Vectors<2>& bytes, int available, int level, bool invert) {
  const BytesAbove above(level);
  u32 bits = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    bits |= gather_top_bits(above(bytes.words[2 * i]), above(bytes.words[2 * i + 1])) << (8 * i);
  }
  return (invert ? ~bits : bits) & low_bits(available);
}

// Those of the pixels from (x, y). x is inside the image, and the pixels outside it give 0.
__device__ inline u32 bits_above(Plane<const u8> gray, int x, int y, int level, bool invert) {
  if (y >= gray.height) return 0;
  return bits_above(load_vectors<2>(&gray(x, y), gray.width - x), gray.width - x, level, invert);
}

}  // namespace kernelscope::detail::levels

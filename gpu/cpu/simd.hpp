// Vector instructions for the `cpu` versions, chosen at run time.
//
// The versions are plain loops, compiled once for the build's own instruction set and once for
// AVX2. The few steps that a compiler cannot vectorise are overloaded on a tag.
#pragma once

#include <cstdlib>

#include "gpu/runtime/plane.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#define KERNELSCOPE_AVX2 [[gnu::target("avx2,bmi,bmi2,popcnt")]]
#endif

namespace kernelscope::detail::cpu {

using i16 = std::int16_t;

struct Portable {};
struct Avx2 {};

// The calls must not depend on each other.
template <class Body>
void vector_for(int begin, int end, Body body) {
#pragma omp simd
  for (int x = begin; x < end; ++x) body(x);
}

// Bit i is test(i).
template <class Test>
u64 bits_where(int count, Test test) {
  u64 bits = 0;
  for (int i = 0; i < count; ++i) bits |= u64{test(i)} << i;
  return bits;
}

// Each of these two gives a bit for each of 64 bytes.
inline u64 bytes_above(Portable /*simd*/, const u8* bytes, u8 threshold) {
  return bits_where(64, [&](int i) { return bytes[i] > threshold; });
}

inline u64 bytes_differing(Portable /*simd*/, const u8* a, const u8* b) {
  return bits_where(64, [&](int i) { return a[i] != b[i]; });
}

#ifdef KERNELSCOPE_AVX2
KERNELSCOPE_AVX2 inline __m256i load(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

KERNELSCOPE_AVX2 inline void store(void* to, __m256i value) {
  _mm256_storeu_si256(static_cast<__m256i*>(to), value);
}

// Packing works within each half of a register, so this puts the bytes back in order.
KERNELSCOPE_AVX2 inline __m256i pack_to_bytes(__m256i first, __m256i second) {
  return _mm256_permute4x64_epi64(_mm256_packus_epi16(first, second), 0b11'01'10'00);
}

KERNELSCOPE_AVX2 inline __m256i pack_to_halves(__m256i first, __m256i second) {
  return _mm256_permute4x64_epi64(_mm256_packus_epi32(first, second), 0b11'01'10'00);
}

KERNELSCOPE_AVX2 inline u64 equal_bytes(__m256i a, __m256i b) {
  return static_cast<u32>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)));
}

KERNELSCOPE_AVX2 inline u64 bytes_above(Avx2 /*simd*/, const u8* bytes, u8 threshold) {
  const __m256i limit = _mm256_set1_epi8(static_cast<char>(threshold));
  return ~(equal_bytes(_mm256_max_epu8(load(bytes), limit), limit) |
           equal_bytes(_mm256_max_epu8(load(bytes + 32), limit), limit) << 32);
}

KERNELSCOPE_AVX2 inline u64 bytes_differing(Avx2 /*simd*/, const u8* a, const u8* b) {
  return ~(equal_bytes(load(a), load(b)) | equal_bytes(load(a + 32), load(b + 32)) << 32);
}

// Flattening inlines the body and all that it calls, which compiles them for AVX2 too.
template <class Body>
KERNELSCOPE_AVX2 [[gnu::flatten]] void with_avx2(const Body& body) {
  body(Avx2{});
}

// The variable lets the tests reach the portable code on any machine.
inline bool use_avx2() {
  static const bool usable = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                             std::getenv("KERNELSCOPE_NO_AVX2") == nullptr;
  return usable;
}
#endif

// Calls body(Avx2{}) or body(Portable{}).
template <class Body>
void with_best_instructions(const Body& body) {
#ifdef KERNELSCOPE_AVX2
  if (use_avx2()) return with_avx2(body);
#endif
  body(Portable{});
}

}  // namespace kernelscope::detail::cpu

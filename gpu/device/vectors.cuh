// Loading and storing 16 bytes at a time, whatever a row's alignment and length.
//
// Loads never pass a row's end, but on an unaligned row they begin at the 16-byte boundary before
// it, which lies in the same allocation.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

constexpr int vector_bytes = 16;

template <int count>
struct Vectors {
  u32 words[4 * count];

  __device__ void set(int index, uint4 vector) {
    words[4 * index] = vector.x;
    words[4 * index + 1] = vector.y;
    words[4 * index + 2] = vector.z;
    words[4 * index + 3] = vector.w;
  }

  [[nodiscard]] __device__ uint4 get(int index = 0) const {
    return {words[4 * index], words[4 * index + 1], words[4 * index + 2], words[4 * index + 3]};
  }

  // As values of 16 bits.
  [[nodiscard]] __device__ u32 half(int index) const {
    return index % 2 == 0 ? words[index / 2] & 0xffff : words[index / 2] >> 16;
  }
};

using Vector = Vectors<1>;

__device__ inline Vector as_words(uint4 vector) {
  return {{vector.x, vector.y, vector.z, vector.w}};
}

__device__ inline int misalignment(const void* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % vector_bytes);
}

template <class Pixel>
__host__ __device__ bool has_aligned_rows(Plane<Pixel> plane) {
  const auto start = reinterpret_cast<std::uintptr_t>(plane.data);
  return (start | plane.pitch | plane.stride) % vector_bytes == 0;
}

// Then no row has a ragged end, or a ragged start.
template <class Pixel>
bool has_whole_rows(Plane<Pixel> plane) {
  return has_aligned_rows(plane) && plane.width % vector_bytes == 0;
}

// Byte `index` of each of four words, as one word.
template <int index>
__device__ u32 gather_bytes(u32 a, u32 b, u32 c, u32 d) {
  constexpr u32 both = 0x40 + 0x11 * index;
  return __byte_perm(__byte_perm(a, b, both), __byte_perm(c, d, both), low_halves);
}

// Eight bytes that are each 0 or 0x80, as eight bits.
__device__ inline u32 gather_top_bits(u32 first, u32 second) {
  return __dp4a(first, 0x08040201U, __dp4a(second, 0x80402010U, 0U)) >> 7;
}

// The bytes from `skip` (0 to 15) on. Registers cannot be indexed, so it shifts in three steps.
template <int count>
__device__ Vectors<count - 1> drop_bytes(Vectors<count> bytes, int skip) {
  u32* const words = bytes.words;
  for (int i = 0; i < 4 * count - 2; ++i) words[i] = (skip & 8) != 0 ? words[i + 2] : words[i];
  for (int i = 0; i < 4 * count - 3; ++i) words[i] = (skip & 4) != 0 ? words[i + 1] : words[i];
  Vectors<count - 1> rest;
  for (int i = 0; i < 4 * count - 4; ++i) {
    rest.words[i] = __funnelshift_r(words[i], words[i + 1], 8 * skip);
  }
  return rest;
}

// The first `available` bytes of an aligned vector, then zeros.
__device__ inline uint4 load_vector_start(const u8* aligned, int available) {
  if (available >= vector_bytes) return *reinterpret_cast<const uint4*>(aligned);
  Vector vector{};
  if (available <= 0) return vector.get();
#pragma unroll
  for (int i = 0; i < vector_bytes - 1; ++i) {
    if (i < available) vector.words[i / 4] |= u32{aligned[i]} << (8 * (i % 4));
  }
  return vector.get();
}

// Out of line, to keep the callers' fast paths small.
template <int count>
__device__ __noinline__ Vectors<count> load_ragged(const u8* start, int available) {
  __builtin_assume(__isGlobal(start));
  const int skip = misalignment(start);
  const int wanted = skip + min(available, count * vector_bytes);
  Vectors<count + 1> raw;
#pragma unroll
  for (int i = 0; i <= count; ++i) {
    const int offset = i * vector_bytes;
    raw.set(i, load_vector_start(start - skip + offset,
                                 offset < wanted ? skip + available - offset : 0));
  }
  return drop_bytes(raw, skip);
}

template <int count>
__device__ Vectors<count> load_aligned(const u8* start) {
  Vectors<count> loaded;
  for (int i = 0; i < count; ++i) loaded.set(i, reinterpret_cast<const uint4*>(start)[i]);
  return loaded;
}

// `available` bytes of the row are left at `start`. Those past them read as zero.
template <int count>
__device__ Vectors<count> load_vectors(const u8* start, int available) {
  if (misalignment(start) == 0 && available >= count * vector_bytes) {
    return load_aligned<count>(start);
  }
  return available > 0 ? load_ragged<count>(start, available) : Vectors<count>{};
}

// One such vector by words, with no branch or call, so that a thread can have several in flight.
// At least one byte is available, and those past them read as anything.
__device__ inline Vector load_vector_by_words(const u8* start, int available) {
  constexpr int words = 5;
  const int skip = misalignment(start) % 4;
  const u8* const aligned = start - skip;
  const u32 end = min(available + skip, 4 * words);
  u32 last = 0;
#pragma unroll
  for (u32 i = 0; i < 3; ++i) last |= (i < end % 4 ? u32{aligned[end / 4 * 4 + i]} : 0) << (8 * i);
  u32 raw[words];
#pragma unroll
  for (u32 i = 0; i < words; ++i) {
    raw[i] = i < end / 4 ? reinterpret_cast<const u32*>(aligned)[i] : last;
  }
  Vector vector;
  for (int i = 0; i < 4; ++i) vector.words[i] = __funnelshift_r(raw[i], raw[i + 1], 8 * skip);
  return vector;
}

// As many of the vector's pixels as the row has room for, at any alignment.
template <class Pixel>
__device__ void store_pixels(const Vector& vector, Pixel* to, int room) {
  constexpr int per_word = 4 / sizeof(Pixel);
  if (misalignment(to) == 0 && room >= 4 * per_word) {
    *reinterpret_cast<uint4*>(to) = vector.get();
    return;
  }
#pragma unroll
  for (int i = 0; i < 4 * per_word; ++i) {
    if (i < room)
      to[i] = static_cast<Pixel>(vector.words[i / per_word] >> (i % per_word * 8 * sizeof(Pixel)));
  }
}

// The 16 bytes that start `skip` (0 to 15) into one vector of shared memory and end in the next.
__device__ inline uint4 read_shifted(const uint4* shared, int skip) {
  Vectors<2> both;
  both.set(0, shared[0]);
  both.set(1, shared[1]);
  return drop_bytes(both, skip).get();
}

}  // namespace kernelscope::detail

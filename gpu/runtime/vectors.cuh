// Loading and storing 16 bytes at a time, whatever a row's alignment and length.
//
// Stores touch only the row. Loads never pass its end, but on an unaligned row they begin at the
// 16-byte boundary before it, which lies in the same allocation.
#pragma once

#include "gpu/runtime/kernel.cuh"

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
  return (reinterpret_cast<std::uintptr_t>(plane.data) | plane.pitch) % vector_bytes == 0;
}

// Byte `index` of each of four words, as one word.
template <int index>
__device__ u32 gather_bytes(u32 a, u32 b, u32 c, u32 d) {
  constexpr u32 both = 0x40 + 0x11 * index;
  return __byte_perm(__byte_perm(a, b, both), __byte_perm(c, d, both), 0x5410);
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
  const int wanted = available > 0 ? skip + min(available, count * vector_bytes) : 0;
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
  return load_ragged<count>(start, available);
}

// Bytes `begin` to `end` of an aligned vector.
__device__ __noinline__ inline void store_vector_part(u8* aligned, uint4 value, int begin,
                                                      int end) {
  __builtin_assume(__isGlobal(aligned));
  const Vector vector = as_words(value);
  const u32 wanted = low_bits(end) & ~low_bits(begin);
#pragma unroll
  for (int i = 0; i < vector_bytes; ++i) {
    if ((wanted >> i & 1) != 0) aligned[i] = static_cast<u8>(vector.words[i / 4] >> (8 * (i % 4)));
  }
}

__device__ inline void store_vector(u8* aligned, uint4 value, int begin, int end) {
  if (begin == 0 && end >= vector_bytes) {
    *reinterpret_cast<uint4*>(aligned) = value;
  } else if (begin < end) {
    store_vector_part(aligned, value, begin, end);
  }
}

// A lane's place in a run of lanes that hold consecutive vectors of one row.
enum class Place : u8 { outside, first, middle, last };

__device__ inline Place place_in_run(int position, int length) {
  if (position < 0 || position >= length) return Place::outside;
  if (position == 0) return Place::first;
  return position == length - 1 ? Place::last : Place::middle;
}

// Each lane takes the end of its neighbour's vector, so that all but a run's two ends are stored
// as whole aligned vectors.
__device__ __noinline__ inline void store_ragged(u8* start, int available, uint4 value,
                                                 Place place) {
  __builtin_assume(__isGlobal(start));
  const int shift = misalignment(start);
  const auto joined = [shift](uint4 before, uint4 after) {
    Vectors<2> both;
    both.set(0, before);
    both.set(1, after);
    return shift == 0 ? after : drop_bytes(both, vector_bytes - shift).get();
  };
  const uint4 left{__shfl_up_sync(all_lanes, value.x, 1), __shfl_up_sync(all_lanes, value.y, 1),
                   __shfl_up_sync(all_lanes, value.z, 1), __shfl_up_sync(all_lanes, value.w, 1)};
  if (place == Place::outside) return;
  store_vector(start - shift, joined(left, value), place == Place::first ? shift : 0,
               shift + available);
  if (place == Place::last) {
    store_vector(start - shift + vector_bytes, joined(value, value), 0,
                 shift + min(available - vector_bytes, 0));
  }
}

// Stores 16 pixels at (x, y), less those outside the image. The whole warp calls it together.
__device__ inline void store_pixels(Plane<u8> image, int x, int y, uint4 pixels, Place place) {
  if (y >= image.height) place = Place::outside;
  u8* const start = image.row(y) + x;
  if (!has_aligned_rows(image)) {
    store_ragged(start, image.width - x, pixels, place);
  } else if (place != Place::outside) {
    store_vector(start, pixels, 0, image.width - x);
  }
}

}  // namespace kernelscope::detail

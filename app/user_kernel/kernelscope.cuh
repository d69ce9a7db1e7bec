// What a user's file includes. People keep their files, so a format never changes: it has its own
// types rather than the library's, and anything that would break a file needs a new format.
// Format 1 is all here. Format 2 adds kernelscope_operation.cuh.
#pragma once

#ifndef KERNELSCOPE_FORMAT
#error "put `#define KERNELSCOPE_FORMAT 2`, or 1, before `#include <kernelscope.cuh>`"
#elif KERNELSCOPE_FORMAT != 1 && KERNELSCOPE_FORMAT != 2
#error "this file is in a format that this Kernelscope does not know: it reads formats 1 and 2"
#endif

namespace ks {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;

struct Size {
  int width;
  int height;
};

// The block shapes that a kernel can take: whole warps are a width that is a multiple of 32.
enum class Blocks { any, whole_warps, only_this };

// Format 1 declares one as `constexpr ks::Launch launch`, with the fields it gives in this order.
struct Launch {
  // A block's tile is its shape times this, and the grid covers the image with tiles.
  Size pixels_per_thread = {1, 1};
  Size block = {32, 8};  // the shape to start with
  Blocks blocks = Blocks::any;
  // Dynamic shared memory: this many bytes for each pixel of the block's tile and of its halo.
  int shared_bytes_per_pixel = 0;
  int shared_halo = 0;
};

// The padding up to the pitch may be read and written, and holds anything. In format 1, rows start
// on 128 bytes.
template <class Pixel>
struct Image {
  Pixel* data;
  int width;
  int height;
  u64 pitch;  // bytes from one row to the next

  __device__ Pixel* row(int y) const { return data + y * (pitch / sizeof(Pixel)); }
  __device__ Pixel& operator()(int x, int y) const { return row(y)[x]; }
  __device__ bool contains(int x, int y) const {
    return x >= 0 && x < width && y >= 0 && y < height;
  }
};

// In format 1, the kernel's one parameter is one of the five jobs below, which states its
// operation.

struct Gray {
  Image<const u8> picture;  // its width counts pixels, each of `channels` bytes
  Image<u8> gray;
  int channels;  // 1, 3 or 4
  bool blue_first;
  bool fast_weights;
};

struct Blur {
  Image<const u8> gray;
  Image<u8> blurred;
  int radius;    // from 0 to 15
  int taps[31];  // the first 2 radius + 1 count, and sum to 256
};

struct Sobel {
  Image<const u8> gray;
  Image<u8> magnitude;
};

struct Canny {
  Image<const u8> gray;
  Image<u8> edges;
  Image<u32> scratch;  // uninitialised, and kept from pass to pass
  int low;             // in the magnitude's units, so squared for L2
  int high;
  bool l2;
  int pass;    // from 0
  u32* again;  // set it to 1 for another pass; the host's look at it is timed too
};

// Starts empty: x0 and y0 above any coordinate, x1 and y1 below any, and no area.
struct Bounds {
  int x0 = 0x7fffffff;
  int y0 = 0x7fffffff;
  int x1 = -1;
  int y1 = -1;
  u32 area = 0;
};

namespace internal {

struct Slot {
  u64 key = 0;  // the id plus 1, or 0 while free
  Bounds bounds;
};

struct Table {
  Slot* slots;  // one more than `size`: the last is taken when there is no room
  u32 size;     // a power of two
};

}  // namespace internal

struct Boxes {
  Image<const u8> ids;  // its width counts ids, each of `bytes_per_id` bytes
  int bytes_per_id;     // 1, 2 or 4
  u32 largest_id;       // a signed mask's negative ids, read as unsigned, lie above it
  u32 background;
  bool has_background;
  internal::Table table;

  __device__ u32 id_at(int x, int y) const {
    if (bytes_per_id == 1) return ids(x, y);
    if (bytes_per_id == 2) return reinterpret_cast<const u16*>(ids.row(y))[x];
    return reinterpret_cast<const u32*>(ids.row(y))[x];
  }

  __device__ bool is_object(u32 id) const {
    return id <= largest_id && !(has_background && id == background);
  }

  // In global memory, and the same for every thread that asks for this id.
  __device__ Bounds& bounds_of(u32 id) const;
};

#ifdef __CUDACC__

__device__ inline Bounds& Boxes::bounds_of(u32 id) const {
  const u64 key = u64{id} + 1;
  u32 hash = (id ^ (id >> 16)) * 0x9e3779b1U;
  hash = (hash ^ (hash >> 15)) * 0x9e3779b1U;
  hash ^= hash >> 16;
  for (u32 probe = 0; probe < 128; ++probe) {
    internal::Slot& slot = table.slots[(hash + probe) & (table.size - 1)];
    u64 found = slot.key;
    if (found == 0) found = atomicCAS(&slot.key, 0, key);
    if (found == 0 || found == key) return slot.bounds;
  }
  // The program sees this and runs the kernel again with a larger table.
  table.slots[table.size].key = 1;
  return table.slots[table.size].bounds;
}

// blockIdx.y, but right for an image of more than 65,535 rows of blocks too.
__device__ inline int block_row() { return blockIdx.z * gridDim.y + blockIdx.y; }

// The border of blur and Sobel: cb|abc.
__device__ inline int reflect(int index, int length) {
  while (length > 1 && (index < 0 || index >= length)) {
    index = index < 0 ? -index : 2 * length - 2 - index;
  }
  return length > 1 ? index : 0;
}

// The border of Canny: aa|abc.
__device__ inline int repeat(int index, int length) { return max(0, min(index, length - 1)); }

namespace internal {

// The program reads a file's declarations from the mangled name of one instance of this.
template <int... values>
__global__ void declares() {}

// Numbered as kernelscope::Operation.
template <class Signature>
constexpr int operation = -1;
template <>
inline constexpr int operation<void(Gray)> = 0;
template <>
inline constexpr int operation<void(Blur)> = 1;
template <>
inline constexpr int operation<void(Sobel)> = 2;
template <>
inline constexpr int operation<void(Canny)> = 3;
template <>
inline constexpr int operation<void(Boxes)> = 5;

}  // namespace internal

#endif

}  // namespace ks

#if KERNELSCOPE_FORMAT == 2
#include "kernelscope_operation.cuh"
#endif

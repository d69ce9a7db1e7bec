// The view that versions work on. The public views have been checked by then, so it does not
// say which memory it points into, and it can be passed to a kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernelscope/image.hpp"

#ifdef __CUDACC__
#define KERNELSCOPE_HOST_DEVICE __host__ __device__
#else
#define KERNELSCOPE_HOST_DEVICE
#endif

namespace kernelscope::detail {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = unsigned long long;  // the type that CUDA's 64-bit atomics take

// Only `tuned` is given more than one image. Rows and pixels are those of the first.
template <class Pixel>
struct Plane {
  using Byte = std::conditional_t<std::is_const_v<Pixel>, const char, char>;

  Pixel* data;
  int width;
  int height;
  std::size_t pitch;
  int images = 1;
  std::size_t stride = 0;  // bytes from one image to the next

  [[nodiscard]] Size size() const { return {width, height}; }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Plane image(u32 index) const {
    return {reinterpret_cast<Pixel*>(reinterpret_cast<Byte*>(data) + index * stride), width, height,
            pitch};
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Pixel* row(int y) const {
    return reinterpret_cast<Pixel*>(reinterpret_cast<Byte*>(data) + y * pitch);
  }

  KERNELSCOPE_HOST_DEVICE Pixel& operator()(int x, int y) const { return row(y)[x]; }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE bool contains(int x, int y) const {
    return x >= 0 && x < width && y >= 0 && y < height;
  }

  template <class Target>
    requires(std::is_same_v<Target, const Pixel> && !std::is_const_v<Pixel>)
  KERNELSCOPE_HOST_DEVICE operator Plane<Target>() const {
    return {data, width, height, pitch, images, stride};
  }
};

// The same rows, with a width that counts their bytes.
template <class Pixel>
KERNELSCOPE_HOST_DEVICE auto as_bytes(const Plane<Pixel>& plane) {
  using Byte = std::conditional_t<std::is_const_v<Pixel>, const u8, u8>;
  return Plane<Byte>{reinterpret_cast<Byte*>(plane.data),
                     plane.width * int{sizeof(Pixel)},
                     plane.height,
                     plane.pitch,
                     plane.images,
                     plane.stride};
}

// Where an index outside 0..length - 1 reads instead.
using Border = int (*)(int index, int length);

// The border of blur and Sobel, `cb|abc`, folded as often as it takes.
KERNELSCOPE_HOST_DEVICE constexpr int reflect(int index, int length) {
  if (index >= 0 && index < length) return index;
  if (length == 1) return 0;
  while (index < 0 || index >= length) index = index < 0 ? -index : 2 * (length - 1) - index;
  return index;
}

// The border of Canny, `aa|abc`.
KERNELSCOPE_HOST_DEVICE constexpr int repeat(int index, int length) {
  if (index < 0) return 0;
  return index < length ? index : length - 1;
}

KERNELSCOPE_HOST_DEVICE constexpr int divide_up(int total, int part) {
  return (total + part - 1) / part;
}

}  // namespace kernelscope::detail

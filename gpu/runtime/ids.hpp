// An image of ids, of any width, as versions get it.
#pragma once

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail {

// Which stored values, read as unsigned, belong to an object.
struct IdFilter {
  u32 largest;  // a signed type's negative values lie above it
  u32 background;
  bool has_background;

  KERNELSCOPE_HOST_DEVICE bool operator()(u32 id) const {
    return id <= largest && !(has_background && id == background);
  }
};

// Unsigned pixels whose width is known only at run time.
struct Integers {
  Plane<const u8> plane;  // its width counts pixels, not bytes
  int bytes;              // 1, 2 or 4; 0 if there is no image

  template <class Pixel>
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Plane<const Pixel> as() const {
    return {reinterpret_cast<const Pixel*>(plane.data),
            plane.width,
            plane.height,
            plane.pitch,
            plane.images,
            plane.stride};
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Integers image(u32 index) const {
    return {plane.image(index), bytes};
  }

  // Calls `visit` with a Plane of the pixels' own type.
  template <class Visitor>
  void typed(Visitor visit) const {
    if (bytes == 1) {
      visit(plane);
    } else if (bytes == 2) {
      visit(as<u16>());
    } else {
      visit(as<u32>());
    }
  }

  KERNELSCOPE_HOST_DEVICE u32 operator()(int x, int y) const {
    if (bytes == 1) return plane(x, y);
    return bytes == 2 ? as<u16>()(x, y) : as<u32>()(x, y);
  }
};

}  // namespace kernelscope::detail

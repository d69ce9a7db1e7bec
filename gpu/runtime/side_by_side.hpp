// How a tuned kernel takes a batch in one launch: the images lie side by side across its grid.
//
// A unit is the pixels across that one thread or one warp owns. Narrow images then share a warp or
// a block, where a grid for each would leave most of it idle. With three units to an image:
//
//   unit of the grid   -1  0  1  2  3  4  5  6  7  8  9
//   image               0  0  0  0  1  1  1  2  2  2  2
//   unit of the image  -1  0  1  2  0  1  2  0  1  2  3     the ends lie outside their images
//
// Finding its image costs a thread a few dozen instructions. A kernel that would feel those is also
// compiled for one image, with `batched` false.
#pragma once

#include <algorithm>

#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail {

struct SideBySide {
  struct Place {
    int unit;
    int image;
  };

  // `gap` more units follow each image, for a stencil's border.
  template <bool batched = true, class Pixel>
  KERNELSCOPE_HOST_DEVICE static SideBySide of(const Plane<Pixel>& batch, int unit_pixels,
                                               int gap = 0) {
    return {divide_up(batch.width, unit_pixels) + gap, batched ? batch.images : 1};
  }

  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Place at(int unit) const {
    if (images == 1) return {unit, 0};
    const int image = std::min<int>(std::max(unit, 0) / static_cast<u32>(period), images - 1);
    return {unit - image * period, image};
  }

  // The size of them all together, which a grid must cover.
  [[nodiscard]] KERNELSCOPE_HOST_DEVICE Size covering(Size image, int unit_pixels) const {
    return {(images - 1) * period * unit_pixels + image.width, image.height};
  }

  // Calls visit(place, offset) for the first unit of each image's part of `count` units.
  template <class Visit>
  KERNELSCOPE_HOST_DEVICE void each_part(Place first, int count, Visit visit) const {
    for (int offset = 0;; first.unit = 0) {
      visit(first, offset);
      offset += period - first.unit;
      if (++first.image >= images || offset >= count) return;
    }
  }

  int period = 0;  // units from one image to the next
  int images = 1;
};

}  // namespace kernelscope::detail

// The two passes, as plainly as linear time allows, for the references.
#pragma once

#include "gpu/nearest/envelope.hpp"

namespace kernelscope::detail::nearest {

struct PlainPasses {
  explicit PlainPasses(Arena& arena)
      : rises(arena.take_plane<u16>()), stack(arena.take<u16>(arena.image.width)) {}

  template <class Out>
  void run(Plane<const u8> mask, Plane<Out> distances) const {
    const auto [width, height] = mask.size();
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const u32 above = y > 0 ? rises(x, y - 1) + 1 : endless;
        rises(x, y) = static_cast<u16>(mask(x, y) == 0 ? 0 : std::min(above, endless));
      }
    }
    for (int y = height - 1; y >= 0; --y) {
      for (int x = 0; x < width && y + 1 < height; ++x)
        rises(x, y) = static_cast<u16>(std::min<int>(rises(x, y), rises(x, y + 1) + 1));
      lower_envelope(rises.row(y), 0, width, stack, distances.row(y));
    }
  }

  Plane<u16> rises;
  u16* stack;
};

}  // namespace kernelscope::detail::nearest

// Hysteresis that tracks edges within tiles, which the `tiled` and `fused` rungs share.
#pragma once

#include "gpu/runtime/rung.hpp"

namespace kernelscope::detail::canny {

struct TileHysteresis {
  explicit TileHysteresis(Arena& arena)
      : changed(arena.take_zeros<u32>(1)), spare(arena.take_plane<u8>()) {}

  // Turns each pixel's state in `edges` into 0 or 255. Its stages are "hysteresis" and "finish".
  void run(Plane<u8> edges, const Context& context) const;

  u32* changed;
  Plane<u8> spare;
};

}  // namespace kernelscope::detail::canny

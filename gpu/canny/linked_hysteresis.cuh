// Hysteresis by union-find, for the rungs that classify to a byte a pixel.
#pragma once

#include "gpu/canny/port_hysteresis.cuh"

namespace kernelscope::detail::canny {

struct LinkedHysteresis {
  explicit LinkedHysteresis(Arena& arena) : states(arena.take_plane<u8>()), tiles(arena) {}

  // Turns `states` into edges of 0 or 255. Its stages are "pack", "link" and "paint".
  void run(Plane<u8> edges, const Context& context) const;

  Plane<u8> states;
  TileScratch tiles;
};

}  // namespace kernelscope::detail::canny

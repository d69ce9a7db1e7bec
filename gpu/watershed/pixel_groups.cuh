// What the rungs with a node for each pixel share: all but the rounds of joining.
#pragma once

#include "gpu/components/first_pixels.cuh"
#include "gpu/nearest/near_tiles.cuh"
#include "gpu/watershed/groups.cuh"
#include "gpu/watershed/job.hpp"

namespace kernelscope::detail::watershed {

struct PixelGroups {
  explicit PixelGroups(Arena& arena)
      : goes_on(arena.take_zeros<u32>(1)),
        width(arena.image.width),
        distances(arena),
        groups(arena, arena.image.pixels()),
        roots(arena.take<u32>(arena.image.pixels())),
        numbers(arena) {}

  // In raster order, of a pixel or of a cell around it.
  [[nodiscard]] __device__ u32 index(int x, int y, int cell = Around::own) const {
    return (y + Around::down(cell)) * width + x + Around::across(cell);
  }

  // Points each pixel to its highest neighbour. The stages are distance's and "link".
  void start(const Job& job, const Context& context) const;

  // Gives each pixel its group's root. The stage is "climb".
  void climb(const Job& job, const Context& context) const;

  // From those roots. The stages are "firsts", "spread" and those of FirstPixels.
  void number(const Job& job, const Context& context) const;

  u32* goes_on;
  int width;
  nearest::NearTiles distances;
  Groups groups;
  u32* roots;  // the anchor for the background
  components::FirstPixels numbers;
};

}  // namespace kernelscope::detail::watershed

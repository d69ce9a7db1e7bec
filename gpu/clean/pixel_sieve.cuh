// What the rungs with one thread a pixel share: a union-find of pixels, and painting by its roots.
#pragma once

#include "gpu/clean/job.hpp"
#include "gpu/components/forest.cuh"

namespace kernelscope::detail::clean {

struct PixelSieve {
  explicit PixelSieve(Arena& arena)
      : largest(arena.take<u64>(1)),
        width(arena.image.width),
        between(arena.take_plane<u8>()),
        forest{arena.take<u32>(arena.image.pixels())},
        areas(arena.take<u32>(arena.image.pixels())),
        is_decided_by_border(arena.take<u8>(arena.image.pixels())) {}

  // Raster order.
  [[nodiscard]] __device__ u32 index(int x, int y) const { return static_cast<u32>(y) * width + x; }

  // Runs the job with a rung's own "count" kernel, which fills in each root's area and border. The
  // other stages are "init", "join", "choose" and "paint".
  void run(const Job& job, void (*count)(Pass, PixelSieve), const Context& context) const;

  u64* largest;  // its rank
  int width;
  Plane<u8> between;
  Forest forest;
  u32* areas;
  u8* is_decided_by_border;
};

}  // namespace kernelscope::detail::clean

// Reading an element's rows from a tile in shared memory.
#pragma once

#include "gpu/device/tile.cuh"
#include "gpu/morph/job.hpp"

namespace kernelscope::detail::morph {

// The least of some pixels is the inverse of the greatest of their inverses. So a tile for an
// erosion is inverted as it is filled, and the loops only ever take a maximum.
__device__ inline u32 inversion_for(const Pass<u8>& pass) { return pass.dilates ? 0 : ~0U; }

__device__ inline Tile<u8> filled_tile(const Pass<u8>& pass) {
  const Tile<u8> tile{dynamic_shared<u8>(), pass.element.radius};
  tile.fill([&](int x, int y) { return repeated_pixel(pass.from, x, y) ^ inversion_for(pass); });
  return tile;
}

__device__ inline int greatest_along(const u8* middle, int reach) {
  int most = *middle;
#pragma unroll 1
  for (int dx = 1; dx <= reach; ++dx) most = max(most, max(middle[-dx], middle[dx]));
  return most;
}

__device__ inline int greatest_under(const Element& element, const Tile<u8>& tile) {
  int most = 0;
#pragma unroll 1
  for (int dy = -element.radius; dy <= element.radius; ++dy)
    most = max(most, greatest_along(&tile.near(0, dy), element.reach[abs(dy)]));
  return most;
}

__device__ inline bool is_square(const Element& element) {
  return element.reach[element.radius] == element.radius;
}

}  // namespace kernelscope::detail::morph

// The quickest way to all the distances: tiles search the columns near them, and only those that
// find no background there are done again, by anchors.
#pragma once

#include "gpu/nearest/held_row.cuh"

namespace kernelscope::detail::nearest {

struct NearTiles {
  static constexpr int width = 256;  // of a tile, which is a word high
  static constexpr int usual_warps = 8;

  explicit NearTiles(Arena& arena)
      : holder(arena),
        across(divide_up(arena.image.width, width)),
        any_is_far(arena.take<u32>(1)),
        is_far(arena.take<bool>(std::size_t{1} * across * holder.bits.bands * arena.images)) {}

  // The stages are "pack", "near" and "far". For distances, "near" has the chosen block shape.
  void run(Plane<const u8> mask, Plane<float> distances, const Context& context) const;
  void run(Plane<const u8> mask, Plane<u32> squares, const Context& context) const;

  // A flag for each tile of that band.
  [[nodiscard]] __device__ bool* far_flags(int image, int band) const {
    return is_far + (std::size_t{1} * image * holder.bits.bands + band) * across;
  }

  RowHolder holder;
  int across;
  u32* any_is_far;
  bool* is_far;
};

}  // namespace kernelscope::detail::nearest

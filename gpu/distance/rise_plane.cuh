// What the rungs that keep a rise for each pixel share.
#pragma once

#include "gpu/device/kernel.cuh"
#include "gpu/distance/job.hpp"

namespace kernelscope::detail::distance {

struct RisePlane {
  explicit RisePlane(Arena& arena) : rises(arena.take_plane<u16>()) {}

  // The stage is "rows", in which each thread searches left and right from its pixel.
  void search_rows(const Job& job, const Context& context) const;

  Plane<u16> rises;
};

}  // namespace kernelscope::detail::distance

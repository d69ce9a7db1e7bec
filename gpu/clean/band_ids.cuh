// Clean on ids, for `tuned`.
#pragma once

#include "gpu/clean/band_sieve.cuh"
#include "gpu/clean/id_job.hpp"

namespace kernelscope::detail::clean {

struct BandIds {
  explicit BandIds(Arena& arena)
      : regions(arena), all_neighbours(arena.take<u32>(regions.parts.all_nodes(arena))) {}

  // At the root of each hole, the root of the one object that it touches.
  [[nodiscard]] __device__ u32* neighbours(const Layout& layout) const {
    return all_neighbours + regions.parts.nodes_before(layout, layout.own_image());
  }

  BandSieve<IdSource> regions;
  u32* all_neighbours;
};

// The stages are those of BandSieve, and "surround" and "paint".
void clean_ids_in_bands(const IdJob& job, const Context& context);

}  // namespace kernelscope::detail::clean

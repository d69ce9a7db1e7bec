// Clean on ids, as the rungs below `tuned` do it.
#pragma once

#include "gpu/clean/id_job.hpp"
#include "gpu/components/forest.cuh"

namespace kernelscope::detail::clean {

// A node is the raster index of a run's first pixel, where runs end with their warp.
struct PixelIds {
  explicit PixelIds(Arena& arena)
      : pixels(arena.image.pixels()),
        largest(arena.take<u64>(arena.images)),
        parents(arena.take<u32>(pixels * arena.images)),
        areas(arena.take<u32>(pixels * arena.images)),
        notes(arena.take<u32>(pixels * arena.images)) {}

  std::size_t pixels;  // of an image
  u64* largest;        // each image's rank
  u32* parents;
  u32* areas;
  u32* notes;  // the object that a hole touches. `several` also rules out what is on the border.
};

// The stages are "init", "join", "count", "choose" and "paint".
void clean_ids(const IdJob& job, const Context& context);

}  // namespace kernelscope::detail::clean

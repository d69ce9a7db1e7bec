// The workspace of a kernel that labels whole images, and gives each run an area too.
#pragma once

#include "gpu/label/whole_image.cuh"

namespace kernelscope::detail::sam {

using label::WholeImage;
using label::WholeImages;

struct WholeScratch {
  static constexpr int values_per_run = 2;

  explicit WholeScratch(Arena& arena)
      : spill(arena.take<u32>(values_per_run * WholeImages::spill_words(arena))) {}

  static WholeImages images_of(const Context& context) {
    return {context, values_per_run, context.scratch<WholeScratch>().spill};
  }

  u32* spill;
};

}  // namespace kernelscope::detail::sam

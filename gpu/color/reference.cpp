// Color, by definition: each pixel's hue, saturation and value, held against the ranges.
#include "gpu/color/job.hpp"

namespace kernelscope::detail::color {
namespace {

void run(const Job& job, const Context& /*context*/) {
  for (int y = 0; y < job.mask.height; ++y) {
    for (int x = 0; x < job.mask.width; ++x) job.mask(x, y) = job.mask_at(x, y);
  }
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: two divisions and three ranges a pixel, in order."},
          run};
}

}  // namespace kernelscope::detail::color

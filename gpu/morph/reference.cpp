// Morph, by definition: the least or the greatest of the pixels under the element.
#include <algorithm>
#include <cstdlib>

#include "gpu/morph/job.hpp"

namespace kernelscope::detail::morph {
namespace {

// Each offset of the element in turn, over the part of the row where it lies in the image.
template <class Pixel>
void run_pass(const Pass<Pixel> pass) {
  const auto [width, height] = pass.from.size();
  const int radius = pass.element.radius;
  for (int y = 0; y < height; ++y) {
    Pixel* const to = pass.to.row(y);
    std::copy_n(pass.from.row(y), width, to);
    for (int dy = std::max(-radius, -y); dy <= std::min(radius, height - 1 - y); ++dy) {
      const Pixel* const from = pass.from.row(y + dy);
      const int reach = pass.element.reach[std::abs(dy)];
      for (int dx = -reach; dx <= reach; ++dx) {
        const int end = std::min(width, width - dx);
        for (int x = std::max(0, -dx); x < end; ++x) to[x] = pass.extreme(to[x], from[x + dx]);
      }
    }
  }
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  job.each_pass(context.scratch<Between<Pixel>>(), run_pass<Pixel>);
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: the least or the greatest pixel under the element.",
           .depth = Depth::bits16},
          run<u8>,
          reserve<Between<u8>>,
          run<u16>,
          reserve<Between<u16>>};
}

}  // namespace kernelscope::detail::morph

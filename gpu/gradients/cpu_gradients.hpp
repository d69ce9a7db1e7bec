// A row of gradients in 16-bit lanes, for the `cpu` versions of Sobel and Canny.
#pragma once

#include <initializer_list>

#include "gpu/cpu/simd.hpp"

namespace kernelscope::detail::gradients {

// Calls visit(x, dx, dy) along row y. `border` is reflect or repeat. Only the row's two ends
// meet it, so the loop between them has no branch and is vectorised.
template <int (*border)(int, int), class Visit>
void each_gradient(Plane<const u8> gray, int y, Visit visit) {
  const u8* above = gray.row(border(y - 1, gray.height));
  const u8* middle = gray.row(y);
  const u8* below = gray.row(border(y + 1, gray.height));
  const auto at = [=](int left, int x, int right) {
    const int falling = below[right] - above[left];
    const int rising = above[right] - below[left];
    visit(x, static_cast<cpu::i16>(falling + rising + 2 * (middle[right] - middle[left])),
          static_cast<cpu::i16>(falling - rising + 2 * (below[x] - above[x])));
  };
  cpu::vector_for(1, gray.width - 1, [=](int x) { at(x - 1, x, x + 1); });
  for (const int x : {0, gray.width - 1}) {
    at(border(x - 1, gray.width), x, border(x + 1, gray.width));
  }
}

}  // namespace kernelscope::detail::gradients

// Distance, in its two passes and as plainly as linear time allows.
#include "gpu/distance/envelope.hpp"

namespace kernelscope::detail::distance {
namespace {

struct Scratch {
  explicit Scratch(Arena& arena)
      : rises(arena.take_plane<u16>()), stack(arena.take<u16>(arena.image.width)) {}

  Plane<u16> rises;
  u16* stack;
};

void run(const Job& job, const Context& context) {
  const auto [rises, stack] = context.scratch<Scratch>();
  const auto [width, height] = context.image;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const u32 above = y > 0 ? rises(x, y - 1) + 1 : endless;
      rises(x, y) = static_cast<u16>(job.mask(x, y) == 0 ? 0 : std::min(above, endless));
    }
  }
  for (int y = height - 1; y >= 0; --y) {
    for (int x = 0; x < width && y + 1 < height; ++x)
      rises(x, y) = static_cast<u16>(std::min<int>(rises(x, y), rises(x, y + 1) + 1));
    lower_envelope(rises.row(y), 0, width, stack, job.distances.row(y));
  }
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary =
               "Two passes: up and down each column, and then the lowest parabola along each row."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::distance

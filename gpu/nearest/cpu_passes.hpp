// The two passes on the CPU.
//
// The threads first share the columns, and sweep down and up them in vectors. Then they share the
// rows. No column beyond a background pixel can be nearer than that pixel, so each run of
// foreground is worked out alone. A short run tries every pair of its columns in vectors, which
// is quicker than a stack with its branches.
#pragma once

#include "gpu/nearest/squares.hpp"

namespace kernelscope::detail::nearest {

struct CpuPasses {
  explicit CpuPasses(Arena& arena);

  void run(Plane<const u8> mask, Plane<float> distances, const Context& context) const;
  void run(Plane<const u8> mask, Plane<u32> squares, const Context& context) const;

  Plane<u16> rises;
  Plane<u16> stacks;  // a row for each thread
};

}  // namespace kernelscope::detail::nearest

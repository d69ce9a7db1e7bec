// A row's distances in time that is linear in its length.
//
// Each column c gives a parabola, (x - c)^2 + rise(c)^2, and the answer is the lowest of them at
// each x. Two parabolas cross once, so a stack can hold those that are lowest somewhere, from left
// to right.
#pragma once

#include "gpu/nearest/squares.hpp"

namespace kernelscope::detail::nearest {

// Of the pixels from `begin` up to `end`, by those columns alone. `stack` has room for them all.
template <class Out>
KERNELSCOPE_HOST_DEVICE void lower_envelope(const u16* rises, int begin, int end, u16* stack,
                                            Out* distances) {
  using Wide = std::int64_t;
  const auto lift = [&](int c) { return Wide{c} * c + Wide{rises[c]} * rises[c]; };
  int size = 0;
  for (int c = begin; c < end; ++c) {
    // The top one is hidden if the new one overtakes it no later than it overtakes the one below.
    for (; size >= 2; --size) {
      const int top = stack[size - 1];
      const int below = stack[size - 2];
      if ((lift(c) - lift(top)) * (top - below) > (lift(top) - lift(below)) * (c - top)) break;
    }
    stack[size++] = static_cast<u16>(c);
  }
  for (int x = begin, lowest = 0; x < end; ++x) {
    const auto height = [&](int c) {
      return static_cast<u32>((x - c) * (x - c)) + u32{rises[c]} * rises[c];
    };
    while (lowest + 1 < size && height(stack[lowest + 1]) <= height(stack[lowest])) ++lowest;
    distances[x] = stored_as<Out>(height(stack[lowest]));
  }
}

}  // namespace kernelscope::detail::nearest

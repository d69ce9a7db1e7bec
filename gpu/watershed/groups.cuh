// A round of joining on the GPU, in two steps with a barrier after each. Every pass first offers
// itself to those of its two groups that are shallow there, and then joins them if one chose it.
#pragma once

#include "gpu/components/forest.cuh"
#include "gpu/watershed/rules.hpp"

namespace kernelscope::detail::watershed {

// A forest in which a group's root is its highest peak. Only peaks have a floor and a choice.
struct Groups {
  Groups(Arena& arena, std::size_t nodes)
      : forest{arena.take<u32>(nodes)},
        floors(arena.take<u32>(nodes)),
        choices(arena.take<u64>(nodes)),
        firsts(arena.take<u32>(nodes)) {}

  __device__ void start_at(u32 peak, u32 square, double tolerance) const {
    forest.parents[peak] = peak;
    floors[peak] = floor_of(square, tolerance);
    choices[peak] = 0;
  }

  // The pass is between two roots. False if it will never join anything, as peaks only rise.
  [[nodiscard]] __device__ bool offer(const Pass& pass) const {
    if (pass.a == pass.b) return false;
    const u32 sides[] = {pass.a, pass.b};
    // Reading the choice first spares a large group an atomic from each of its passes.
    const bool is_best[] = {choices[pass.a] < pass.key, choices[pass.b] < pass.key};
    const bool is_shallow[] = {pass.level() >= floors[pass.a], pass.level() >= floors[pass.b]};
    for (int i = 0; i < 2; ++i) {
      if (is_shallow[i] && is_best[i]) atomicMax(const_cast<u64*>(choices + sides[i]), pass.key);
    }
    return is_shallow[0] || is_shallow[1];
  }

  // With the roots that it was offered to.
  __device__ bool join(const Pass& pass) const {
    const bool for_a = choices[pass.a] == pass.key;
    const bool for_b = choices[pass.b] == pass.key;
    if (for_a) choices[pass.a] = 0;
    if (for_b) choices[pass.b] = 0;
    if (!for_a && !for_b) return false;
    forest.unite(pass.a, pass.b, [&](u32 a, u32 b) {
      return floors[a] != floors[b] ? floors[a] > floors[b] : a < b;
    });
    return true;
  }

  // The same for a pass in a list, between any two nodes. Its key becomes 0 once it is spent.
  __device__ bool offer_listed(Pass& listed) const {
    Pass pass = listed;
    if (pass.key == 0) return false;
    forest.find_both(pass.a, pass.b);
    if (!offer(pass)) pass.key = 0;
    listed = pass;
    return pass.key != 0;
  }

  __device__ void join_listed(Pass& listed) const {
    const Pass pass = listed;
    if (pass.key != 0 && join(pass)) listed.key = 0;
  }

  Forest forest;
  u32* floors;
  volatile u64* choices;  // the highest key that was offered in this round
  u32* firsts;            // the place of a node's first pixel, in raster order
};

}  // namespace kernelscope::detail::watershed

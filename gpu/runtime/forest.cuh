// Union-find in global memory, for any number of threads at once.
//
// A node's parent always precedes it, so there are no cycles. Only a root is ever linked, by
// compare-and-swap. Any other node is only ever pointed at one of its ancestors, so a stale read
// or a lost write costs a step and nothing more, and reads may come from the L1 cache.
#pragma once

#include "gpu/runtime/kernel.cuh"

namespace kernelscope::detail {

// A root that has no storage, and so is never a hot spot.
constexpr u32 anchor = ~0U;

// Numerical order, with the anchor before all.
struct AnchorFirst {
  __device__ bool operator()(u32 a, u32 b) const { return a + 1 < b + 1; }
};

struct Forest {
  u32* parents;

  // Points each node on the way at its grandparent, which shortens the path for everyone.
  [[nodiscard]] __device__ u32 find(u32 node) const {
    u32 parent = parent_of(node);
    while (parent != node) {
      const u32 grandparent = parent_of(parent);
      if (grandparent != parent) set_parent(node, grandparent);
      node = parent;
      parent = grandparent;
    }
    return node;
  }

  // Returns the root that this call linked under the other, or the anchor if they were one tree.
  template <class Order>
  __device__ u32 unite(u32 a, u32 b, Order precedes) const {
    while (a != b) {
      a = find(a);
      b = find(b);
      if (a == b) break;
      const bool in_order = precedes(a, b);
      const u32 earlier = in_order ? a : b;
      const u32 later = in_order ? b : a;
      a = earlier;
      b = atomicCAS(&parents[later], later, earlier);
      if (b == later) return later;
    }
    return anchor;
  }

 private:
  [[nodiscard]] __device__ u32 parent_of(u32 node) const {
    u32 parent = anchor;
    if (node != anchor) {
      asm volatile("ld.relaxed.cta.global.u32 %0, [%1];"
                   : "=r"(parent)
                   : "l"(__cvta_generic_to_global(parents + node)));
    }
    return parent;
  }

  __device__ void set_parent(u32 node, u32 parent) const {
    asm volatile(
        "st.relaxed.cta.global.u32 [%0], %1;" ::"l"(__cvta_generic_to_global(parents + node)),
        "r"(parent));
  }
};

}  // namespace kernelscope::detail

// Union-find in global memory, for any number of threads at once.
//
// A node's parent always precedes it, so there are no cycles. unite() only ever links a root, by
// compare-and-swap, and points any other node at one of its ancestors, so a stale read or a lost
// write costs a step and nothing more.
//
// Blocks share the nodes, so while any are written every access is atomic at the scope of the whole
// GPU: in PTX's memory model a narrower one is a data race. Those go to the L2 cache, where a large
// tree's root is a hot spot. A kernel that writes no node uses plain loads, which the L1 serves.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

// A root that has no storage, and so is never a hot spot.
constexpr u32 anchor = ~0U;

// Reads global memory that other blocks are writing.
__device__ inline u32 load_relaxed(const u32* global) {
  u32 value = 0;
  asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];"
               : "=r"(value)
               : "l"(__cvta_generic_to_global(global)));
  return value;
}

// Numerical order, with the anchor before all.
struct AnchorFirst {
  __device__ bool operator()(u32 a, u32 b) const { return a + 1 < b + 1; }
};

struct Forest {
  u32* parents;

  // Shortens the path on its way.
  [[nodiscard]] __device__ u32 find(u32 node) const {
    Walk walk = walk_from(node);
    while (!walk.at_root()) step(walk, parent_of(walk.parent));
    return walk.node;
  }

  // Replaces two nodes by their roots. The walks go in step, so that their loads overlap.
  __device__ void find_both(u32& a, u32& b) const {
    Walk first = walk_from(a);
    Walk second = walk_from(b);
    while (!first.at_root() || !second.at_root()) step_both(first, second);
    a = first.node;
    b = second.node;
  }

  // For a kernel that writes no node.
  [[nodiscard]] __device__ u32 read_root(u32 node) const {
    while (node != anchor && parents[node] != node) node = parents[node];
    return node;
  }

  // Likewise, in a forest with no anchor: replaces each node by its root. The walks go in step, so
  // that their loads overlap.
  template <int count>
  __device__ void read_roots(u32 (&nodes)[count]) const {
    for (bool moved = true; moved;) {
      moved = false;
#pragma unroll
      for (u32& node : nodes) {
        const u32 parent = parents[node];
        moved |= parent != node;
        node = parent;
      }
    }
  }

  // Returns the root that this call linked under the other, or the anchor if they were one tree.
  template <class Order>
  __device__ u32 unite(u32 a, u32 b, Order precedes) const {
    while (true) {
      Walk first = walk_from(a);
      Walk second = walk_from(b);
      while (first.parent != second.parent && !(first.at_root() && second.at_root()))
        step_both(first, second);
      if (first.parent == second.parent) return anchor;

      const bool in_order = precedes(first.node, second.node);
      const u32 later = in_order ? second.node : first.node;
      a = in_order ? first.node : second.node;
      b = atomicCAS(&parents[later], later, a);
      if (b == later) return later;
    }
  }

  [[nodiscard]] __device__ u32 parent_of(u32 node) const {
    return node != anchor ? load_relaxed(parents + node) : anchor;
  }

 private:
  struct Walk {
    u32 node;
    u32 parent;

    [[nodiscard]] __device__ bool at_root() const { return node == parent; }
  };

  [[nodiscard]] __device__ Walk walk_from(u32 node) const { return {node, parent_of(node)}; }

  // Points the node at its grandparent on the way, which shortens the path for everyone.
  __device__ void step(Walk& walk, u32 grandparent) const {
    if (!walk.at_root() && grandparent != walk.parent) set_parent(walk.node, grandparent);
    walk = {walk.parent, grandparent};
  }

  __device__ void step_both(Walk& first, Walk& second) const {
    const u32 above_first = parent_of(first.parent);
    const u32 above_second = parent_of(second.parent);
    step(first, above_first);
    step(second, above_second);
  }

  __device__ void set_parent(u32 node, u32 parent) const {
    asm volatile(
        "st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(__cvta_generic_to_global(parents + node)),
        "r"(parent));
  }
};

}  // namespace kernelscope::detail

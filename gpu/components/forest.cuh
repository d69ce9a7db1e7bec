// Union-find in global memory, for any number of threads at once.
//
// A node's parent always precedes it, so there are no cycles. unite() only ever links a root, by
// compare-and-swap, and points any other node at one of its ancestors, so a stale read or a lost
// write costs a step and nothing more. splice() writes only minima, so none is lost.
//
// Blocks share the nodes, so while any are written every access is atomic at the scope of the whole
// GPU: in PTX's memory model a narrower one is a data race. Those go to the L2 cache, where a large
// tree's root is a hot spot. A kernel that writes no node uses plain loads, which the L1 serves.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

// A root that has no storage, and so is never a hot spot.
constexpr u32 anchor = ~0U;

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
  [[nodiscard]] __device__ bool is_anchored(u32 node) const { return read_root(node) == anchor; }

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

  // The same in the order of ints, which puts the anchor first, for two different nodes below 2^31.
  // It saves the walks to the roots: the later node takes the earlier as its parent, and the parent
  // that loses is joined in its turn. So a kernel must not mix it with find() or unite().
  //
  // Nodes that link at the same moment make a chain, so each then keeps taking its grandparent.
  // One loop does both, or a lane would not help until its warp's longest climb was over.
  __device__ u32 splice(u32 a, u32 b) const {
    int* const links = reinterpret_cast<int*>(parents);
    int early = min(static_cast<int>(a), static_cast<int>(b));
    int late = max(static_cast<int>(a), static_cast<int>(b));
    for (bool linked = false;;) {
      const int seen = linked ? static_cast<int>(parent_of(early)) : atomicMin(&links[late], early);
      if (seen == early) return linked ? late : anchor;
      if (linked) {
        atomicMin(&links[late], seen);
        early = seen;
      } else if (seen == late) {
        linked = true;
      } else {
        late = max(seen, early);
        early = min(seen, early);
      }
    }
  }

  [[nodiscard]] __device__ u32 parent_of(u32 node) const {
    u32 parent = anchor;
    if (node != anchor) {
      asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];"
                   : "=r"(parent)
                   : "l"(__cvta_generic_to_global(parents + node)));
    }
    return parent;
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

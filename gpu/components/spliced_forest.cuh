// A union-find in global memory that joins two nodes without first walking to their roots.
//
// The later node takes the earlier as its parent, and the parent that loses is joined in its turn.
// Every write is a minimum, so none is lost. A node stores its parent plus one, which puts the
// anchor (forest.cuh) before all others.
#pragma once

#include "gpu/components/forest.cuh"

namespace kernelscope::detail {

struct SplicedForest {
  __device__ void set_parent(u32 node, u32 parent) const { links[node] = parent + 1; }

  // For a kernel that writes no node.
  [[nodiscard]] __device__ u32 read_root(u32 node) const {
    while (node != anchor && links[node] != node + 1) node = links[node] - 1;
    return node;
  }

  // Returns the root that this call linked under another, or the anchor if the two different nodes
  // were in one tree already.
  //
  // Nodes that link at the same moment make a chain, so each then keeps taking its grandparent.
  // One loop does both, or a lane would not help until its warp's longest climb was over.
  __device__ u32 splice(u32 a, u32 b) const {
    u32 early = min(a + 1, b + 1);
    u32 late = max(a + 1, b + 1);
    for (bool linked = false;;) {
      const u32 seen = !linked     ? atomicMin(&links[late - 1], early)
                       : early > 0 ? load_relaxed(&links[early - 1])
                                   : 0;
      if (seen == early) return linked ? late - 1 : anchor;
      if (linked) {
        atomicMin(&links[late - 1], seen);
        early = seen;
      } else if (seen == late) {
        linked = true;
      } else {
        late = max(seen, early);
        early = min(seen, early);
      }
    }
  }

  u32* links;
};

}  // namespace kernelscope::detail

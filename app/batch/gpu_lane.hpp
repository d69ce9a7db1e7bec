// One frame's way through the GPU: a stream, a buffer to upload into, and a chain.
#pragma once

#include "app/batch/batch.hpp"

namespace kernelscope {

// What the plan wants of a chain, wherever that lies. There are ids only if label ran.
FramePixels wanted_of(Chain& chain, const BatchPlan& plan);

// A thread's own, so that its lane is free again while it encodes.
struct Downloads {
  AnyImage output;
  AnyImage ids;
};

class GpuLane {
 public:
  // Uploads, runs every step and waits. Returns the wanted pixels, which lie in `downloads`.
  FramePixels run(const ChainInput& input, const BatchPlan& plan, Downloads& downloads,
                  Effort& effort, LaunchObserver* observer);

  [[nodiscard]] Chain& chain() { return chain_; }

 private:
  OwnedStream stream_ = make_stream();
  Stopwatch stopwatch_{stream_.get()};
  AnyImage upload_{Allocation::device};
  AnyImage intensity_{Allocation::device};
  AnyImage stored_{Allocation::device};
  Chain chain_{stream_.get()};
};

}  // namespace kernelscope

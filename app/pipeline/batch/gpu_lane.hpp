// One thread's way through the GPU: a stream, the buffers at both of its ends, and a chain.
#pragma once

#include <array>
#include <memory_resource>

#include "app/pipeline/batch/batch.hpp"

namespace kernelscope::pipeline {

// Page-locked memory, which the GPU copies at full speed and beside other work.
class PinnedMemory : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* data, std::size_t bytes, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override;
};

class GpuLane {
 public:
  GpuLane();

  // Uploads, runs every stage and waits. Returns the wanted stage's pixels, on the host.
  Raster run(const Raster& input, const BatchPlan& plan, Effort& effort,
             detail::LaunchObserver* observer);

  // Downloads into pinned memory from now on.
  void pin() { download_ = RasterStore(detail::Allocation::pinned); }

  [[nodiscard]] Chain& chain() { return chain_; }

 private:
  void mark(std::size_t step);
  [[nodiscard]] Seconds time_from(std::size_t step) const;

  detail::OwnedStream stream_ = detail::make_stream();
  std::array<detail::OwnedEvent, 4> marks_;
  RasterStore upload_{detail::Allocation::device};
  RasterStore download_;
  Chain chain_{stream_.get()};
};

}  // namespace kernelscope::pipeline

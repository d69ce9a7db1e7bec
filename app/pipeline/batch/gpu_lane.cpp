#include "app/pipeline/batch/gpu_lane.hpp"

#include "gpu/runtime/check.hpp"

namespace kernelscope::pipeline {

void* PinnedMemory::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  void* data = nullptr;
  detail::check(cudaMallocHost(&data, bytes), "allocating pinned memory");
  return data;
}

void PinnedMemory::do_deallocate(void* data, std::size_t /*bytes*/, std::size_t /*alignment*/) {
  // This fails only after an error that was already reported.
  if (cudaFreeHost(data) != cudaSuccess) static_cast<void>(cudaGetLastError());
}

bool PinnedMemory::do_is_equal(const memory_resource& other) const noexcept {
  return this == &other;
}

GpuLane::GpuLane() {
  for (detail::OwnedEvent& event : marks_) event = detail::make_event();
}

Raster GpuLane::run(const Raster& input, const BatchPlan& plan, Effort& effort,
                    detail::LaunchObserver* observer) {
  // Every allocation comes first, so that none is timed.
  chain_.load(upload_.reshape(input));
  chain_.configure(plan.settings);
  const Raster wanted = plan.wanted_pixels ? chain_.output(*plan.wanted_pixels) : Raster();
  if (!wanted.empty()) download_.reshape(wanted);

  mark(0);
  upload_.copy_from(input, stream_.get());
  mark(1);
  chain_.run_stages(observer);
  mark(2);
  if (!wanted.empty()) download_.copy_from(wanted, stream_.get());
  mark(3);
  chain_.wait();

  effort.upload += time_from(0);
  effort.gpu_kernels += time_from(1);
  effort.download += time_from(2);
  return wanted.empty() ? wanted : download_.raster();
}

void GpuLane::mark(std::size_t step) {
  detail::check(cudaEventRecord(marks_.at(step).get(), stream_.get()), "starting a timer");
}

Seconds GpuLane::time_from(std::size_t step) const {
  float milliseconds = 0;
  detail::check(
      cudaEventElapsedTime(&milliseconds, marks_.at(step).get(), marks_.at(step + 1).get()),
      "reading a time");
  return Seconds(milliseconds / 1e3);
}

}  // namespace kernelscope::pipeline

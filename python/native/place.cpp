#include "python/native/place.hpp"

#include <cstring>

#include "gpu/runtime/check.hpp"

namespace kernelscope::python {

bool Place::is_capturing() const {
  if (!on_gpu() || stream == nullptr) return false;
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check_cuda(cudaStreamIsCapturing(stream, &status), "asking about the stream");
  return status != cudaStreamCaptureStatusNone;
}

void Place::clear(void* data, std::size_t bytes) const {
  if (on_gpu()) return context(1).clear(data, bytes);
  std::memset(data, 0, bytes);
}

std::uint32_t Place::wait_for(const std::uint32_t* value) const {
  if (!on_gpu()) return *value;
  std::uint32_t fetched = 0;
  check_cuda(cudaMemcpyAsync(&fetched, value, sizeof fetched, cudaMemcpyDeviceToHost, stream),
             "reading a count");
  synchronise(stream);
  return fetched;
}

}  // namespace kernelscope::python

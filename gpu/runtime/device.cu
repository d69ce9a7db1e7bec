#include "kernelscope/device.hpp"

#include <algorithm>
#include <utility>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope {
namespace {

using detail::concat;

// Built for the same architectures as every other kernel, so it loads if they do.
__global__ void probe() {}

bool is_older_than_any_build(int index) {
  cudaDeviceProp properties{};
  return cudaGetDeviceProperties(&properties, index) == cudaSuccess &&
         properties.major * 10 + properties.minor < detail::oldest_architecture;
}

GpuProblem problem_from(cudaError_t status, int index) {
  const bool absent = status == cudaErrorNoDevice || status == cudaErrorStubLibrary ||
                      (status == cudaErrorInsufficientDriver && driver_cuda_version().empty()) ||
                      is_older_than_any_build(index);
  GpuProblem problem{absent, explain_cuda(status)};
  static_cast<void>(cudaGetLastError());
  return problem;
}

}  // namespace

std::optional<GpuProblem> try_use_device(int index) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && (index < 0 || index >= count)) {
    return GpuProblem{false,
                      concat("there is no GPU ", index, "; the devices are 0 to ", count - 1)};
  }
  if (status == cudaSuccess) status = cudaSetDevice(index);
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, probe);
  if (status != cudaSuccess) return problem_from(status, index);
  return std::nullopt;
}

DeviceFacts current_device() {
  const int index = detail::current_device_index();
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, index), "asking about the GPU");
  return {.index = index,
          .name = properties.name,
          .architecture = properties.major * 10 + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = properties.totalGlobalMem,
          .l2_bytes = static_cast<std::size_t>(properties.l2CacheSize)};
}

int detail::current_device_index() {
  int index = 0;
  check_cuda(cudaGetDevice(&index), "starting CUDA");
  return index;
}

detail::LoadedCode detail::loaded_code(int device) {
  // An object may be made for every call, and asking takes as long as a launch.
  thread_local std::pair<int, LoadedCode> last{-1, {}};
  if (last.first == device) return last.second;
  const OnDevice on_device(device);
  int multiprocessors = 0;
  int shared_bytes = 0;
  int driver = 0;
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, probe), "starting CUDA");
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device),
             "asking about the GPU");
  check_cuda(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
             "asking about the GPU");
  check_cuda(cudaDriverGetVersion(&driver), "asking about the driver");
  // Before CUDA 12.3 a graph cannot capture a kernel that starts early.
  const bool graphs_allow_it = std::min(CUDART_VERSION, driver) >= 12030;
  last = {device, {multiprocessors, shared_bytes, attributes.ptxVersion >= 90 && graphs_allow_it}};
  return last.second;
}

}  // namespace kernelscope

#include "gpu/runtime/device.hpp"

#include <algorithm>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {
namespace {

// Built for the same architectures as every other kernel, so it loads if they do.
__global__ void probe() {}

GpuProblem problem_from(cudaError_t status) {
  const bool absent = status == cudaErrorNoDevice || status == cudaErrorStubLibrary ||
                      (status == cudaErrorInsufficientDriver && driver_cuda_version() == 0);
  GpuProblem problem{absent, explain(status)};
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
  if (status != cudaSuccess) return problem_from(status);
  return std::nullopt;
}

DeviceFacts current_device() {
  int index = 0;
  check(cudaGetDevice(&index), "finding the GPU");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "asking about the GPU");
  return {.index = index,
          .name = properties.name,
          .architecture = properties.major * 10 + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = properties.totalGlobalMem,
          .l2_bytes = static_cast<std::size_t>(properties.l2CacheSize)};
}

LoadedCode loaded_code() {
  int index = 0;
  int multiprocessors = 0;
  cudaFuncAttributes attributes{};
  check(cudaGetDevice(&index), "starting CUDA");
  check(cudaFuncGetAttributes(&attributes, probe), "starting CUDA");
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, index),
        "asking about the GPU");
  // Before CUDA 12.3 a graph cannot capture a kernel that starts early.
  const bool graphs_allow_it = std::min(CUDART_VERSION, driver_cuda_version()) >= 12030;
  return {multiprocessors, attributes.ptxVersion >= 90 && graphs_allow_it};
}

int driver_cuda_version() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

std::string cuda_version_text(int version) {
  return concat(version / 1000, '.', version % 1000 / 10);
}

}  // namespace kernelscope::detail

// Turning CUDA's status codes into exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <string_view>

namespace kernelscope::detail {

// The cause and, where there is one, the cure.
std::string explain(cudaError_t status);

// Clears CUDA's last error and throws a GpuError.
[[noreturn]] void throw_gpu_error(cudaError_t status, std::string_view doing);

// `doing` reads like "allocating the workspace".
inline void check(cudaError_t status, std::string_view doing) {
  if (status != cudaSuccess) throw_gpu_error(status, doing);
}

}  // namespace kernelscope::detail

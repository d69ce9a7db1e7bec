// An exception in words for the user.
#pragma once

#include <driver_types.h>

#include <exception>
#include <functional>
#include <new>
#include <string>

#include "kernelscope/error.hpp"

namespace kernelscope {

inline bool is_out_of_gpu_memory(const std::exception& error) {
  const auto* gpu_error = dynamic_cast<const GpuError*>(&error);
  return gpu_error != nullptr && gpu_error->cuda_error() == cudaErrorMemoryAllocation;
}

inline std::string cause_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return error.what();
  return "out of memory; use a smaller image, or in a batch fewer --jobs";
}

// What the work throws, in words. Empty if it throws nothing.
inline std::string failure_of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const std::exception& error) {
    return cause_of(error);
  }
}

}  // namespace kernelscope

// What the library asks of CUDA beyond the public device.hpp.
#pragma once

#include <cuda_runtime_api.h>

#include "kernelscope/device.hpp"

namespace kernelscope::detail {

// A destructor cannot throw, and releasing fails only after an error that was already reported
// or while the process exits.
inline void dismiss(cudaError_t status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

struct LoadedCode {
  int multiprocessors = 0;
  int shared_bytes = 0;          // the most for a block
  bool can_start_early = false;  // see Grid::starts_early
};

// Throws a GpuError if the device cannot run this build's kernels.
LoadedCode loaded_code(int device);

inline constexpr int oldest_architecture = 75;

int current_device_index();

// Makes a device current for as long as it lasts. Below 0 it does nothing, and calls no CUDA.
class OnDevice {
 public:
  explicit OnDevice(int device) {
    if (device < 0) return;
    const int current = current_device_index();
    if (current == device) return;
    check_cuda(cudaSetDevice(device), "choosing the GPU");
    before_ = current;
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (before_ >= 0) dismiss(cudaSetDevice(before_));
  }

 private:
  int before_ = -1;
};

}  // namespace kernelscope::detail

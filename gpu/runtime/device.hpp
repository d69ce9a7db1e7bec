// Facts about the GPU and its driver.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace kernelscope::detail {

struct DeviceFacts {
  int index = 0;
  std::string name;
  int architecture = 0;  // 90 for sm_90
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  std::size_t l2_bytes = 0;
};

struct GpuProblem {
  bool absent = false;  // there is no GPU at all, rather than one that cannot be used
  std::string message;
};

// Makes the device current for this thread and starts CUDA on it, or says why it cannot run
// this build's kernels.
std::optional<GpuProblem> try_use_device(int index);

DeviceFacts current_device();

struct LoadedCode {
  int multiprocessors = 0;
  bool can_start_early = false;  // see Grid::starts_early
};

// Throws a GpuError if the current device cannot run this build's kernels.
LoadedCode loaded_code();

// The newest CUDA that the driver supports, as 13000 for 13.0, or 0 with no driver.
int driver_cuda_version();
std::string cuda_version_text(int version);

}  // namespace kernelscope::detail

#include "app/chain/gpu_startup.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

namespace kernelscope {

void GpuStartup::start() const {
  std::call_once(starting_, [this] {
    outcome_ = std::async(std::launch::async, [index = device()] {
      const auto start = Clock::now();
      Outcome outcome{.problem = try_use_device(index), .duration = {}};
      outcome.duration = Clock::now() - start;
      return outcome;
    });
    has_started_ = true;
  });
}

bool GpuStartup::finished() const {
  return has_started_ && outcome_.wait_for(Seconds(0)) == std::future_status::ready;
}

const GpuStartup::Outcome& GpuStartup::outcome() const {
  start();
  return outcome_.get();
}

bool GpuStartup::use(bool required) const {
  if (const auto& found = problem()) {
    if (!required && !device_) return false;
    throw Error(found->message + "; --kernel cpu needs no GPU");
  }
  check_cuda(cudaSetDevice(device()), "choosing the GPU");
  return true;
}

const std::optional<GpuProblem>& GpuStartup::problem() const { return outcome().problem; }

Seconds GpuStartup::duration() const { return outcome().duration; }

bool has_gpu_driver() { return dlopen("libcuda.so.1", RTLD_LAZY) != nullptr; }

}  // namespace kernelscope

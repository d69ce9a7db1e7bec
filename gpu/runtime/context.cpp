#include "gpu/runtime/check.hpp"
#include "gpu/runtime/rung.hpp"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail {

void Context::enqueue(const Launch& launch, void** arguments) const {
  if (only_lists) return observer->before(launch, stream);
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{
      .gridDim = launch.grid.blocks,
      .blockDim = launch.grid.threads,
      .dynamicSmemBytes = launch.grid.shared_bytes,
      .stream = stream,
      .attrs = &early,
      .numAttrs = launch.grid.starts_early && can_start_early ? 1U : 0U};

  if (constexpr std::size_t without_asking = 47 << 10; launch.grid.shared_bytes > without_asking) {
    // Always the most, so that threads cannot lower it under each other.
    check_cuda(cudaFuncSetAttribute(launch.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    shared_bytes),
               "asking for shared memory");
  }
  if (observer != nullptr) observer->before(launch, stream);
  if (observer == nullptr || !observer->replace(launch, arguments, stream)) {
    const cudaError_t status = cudaLaunchKernelExC(&config, launch.kernel, arguments);
    if (status != cudaSuccess) check_cuda(status, concat("launching ", launch.stage));
  }
  if (observer != nullptr) observer->after(launch, stream);
}

void Context::clear(void* device_memory, std::size_t bytes) const {
  if (only_lists) return;
  check_cuda(cudaMemsetAsync(device_memory, 0, bytes, stream), "clearing the workspace");
}

bool Context::take_flag(u32* device_flag) const {
  if (only_lists) return false;
  u32 flag = 0;
  check_cuda(cudaMemcpyAsync(&flag, device_flag, sizeof flag, cudaMemcpyDeviceToHost, stream),
             "reading a flag");
  synchronise(stream);
  if (flag != 0) clear(device_flag, sizeof flag);
  return flag != 0;
}

}  // namespace kernelscope::detail

#include "app/trace/probes/probed_kernels.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <numeric>

#include "kernelscope/device.hpp"

namespace kernelscope::trace {

void ProbeMemory::copy(void* to, const void* from, std::size_t bytes) const {
  if (bytes > 0)
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying a trace");
}

void* ProbeMemory::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const Buffer& buffer = buffers_.emplace_back(Allocation::device, bytes);
  check_cuda(cudaMemsetAsync(buffer.data(), 0, bytes, stream_), "clearing a trace");
  return buffer.data();
}

const ProbedKernels::Loaded& ProbedKernels::load(const void* kernel, Probes probes) {
  if (!loaded_.contains({kernel, probes})) {
    ProbedCode code = prober_(kernel, probes);
    auto module =
        std::make_unique<driver::Module>(std::move(code.cubin.empty() ? code.ptx : code.cubin));
    const driver::Function function = module->function(code.symbol);
    loaded_.emplace(std::pair(kernel, probes), Loaded{std::move(module), function, code.sites});
  }
  return loaded_.at({kernel, probes});
}

void ProbedKernels::launch(const Launch& launch, Probes probes, void** arguments) {
  const driver::Function& function = load(launch.kernel, probes).function;
  if (const std::string why = function.fit(launch.grid); !why.empty()) throw Error(why);
  function.launch(launch.grid, arguments, stream_);
}

void ProbedKernels::run(const Runnable& version, const Substitute::Replace& replace) const {
  Substitute substitute(replace);
  version.reset();
  version.enqueue(&substitute);
  synchronise(stream_);
}

std::vector<Launch> ProbedKernels::first_launches(const Runnable& version) const {
  std::vector<Launch> launches;
  run(version, [&](const Launch& launch, void** /*arguments*/) {
    if (std::ranges::none_of(launches, std::bind_front(is_same_kernel, launch)))
      launches.push_back(launch);
    return false;
  });
  return launches;
}

Count stride_for(const Grid& grid, Count wanted) {
  Count stride = std::max<Count>(wanted, 1);
  while (stride > 1 && std::gcd(stride, Count{grid.blocks.x}) > 1) ++stride;
  return stride;
}

}  // namespace kernelscope::trace

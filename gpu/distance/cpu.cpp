// Distance on the CPU, by the passes that watershed shares.
#include "gpu/distance/job.hpp"
#include "gpu/nearest/cpu_passes.hpp"

namespace kernelscope::detail::distance {
namespace {

void run(const Job& job, const Context& context) {
  context.scratch<CpuPasses>().run(job.mask, job.distances, context);
}

}  // namespace

Rung cpu() {
  return {
      {.memory = Memory::host,
       .summary = "Threads sweep the columns in vectors, and then take each run of a row alone."},
      run,
      reserve<CpuPasses>};
}

}  // namespace kernelscope::detail::distance

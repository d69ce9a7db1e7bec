// Distance, in its two passes and as plainly as linear time allows.
#include "gpu/distance/job.hpp"
#include "gpu/nearest/plain_passes.hpp"

namespace kernelscope::detail::distance {
namespace {

void run(const Job& job, const Context& context) {
  context.scratch<PlainPasses>().run(job.mask, job.distances);
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary =
               "Two passes: up and down each column, and then the lowest parabola along each row."},
          run,
          reserve<PlainPasses>};
}

}  // namespace kernelscope::detail::distance

// Gray, by definition: a weighted sum of each pixel's channels.
#include "gpu/gray/job.hpp"

namespace kernelscope::detail::gray {
namespace {

void run(const Job& job, const Context& /*context*/) {
  for (int y = 0; y < job.gray.height; ++y) {
    for (int x = 0; x < job.gray.width; ++x) job.gray(x, y) = job.gray_at(x, y);
  }
}

}  // namespace

Rung<Job> reference() {
  return {
      {.memory = Memory::host, .summary = "The definition: one weighted sum a pixel, in order."},
      run};
}

}  // namespace kernelscope::detail::gray

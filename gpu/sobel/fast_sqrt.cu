// Sobel, with a fast square root.
//
// The hardware's estimate is one instruction, and close enough to give the same bytes. It buys
// little: most of the kernel's instructions work out addresses and borders.
#include "gpu/sobel/fast_length.cuh"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

__global__ void magnitude(Job job) {
  const int x = grid_column();
  const int y = grid_row();
  if (!job.gray.contains(x, y)) return;
  job.magnitude(x, y) = fast_length(reflected_gradient(job.gray, x, y));
}

void run(const Job& job, const Context& context) {
  context.launch("magnitude", magnitude, context.grid(), job);
}

}  // namespace

Rung fast_sqrt() {
  return {{.summary = "The hardware's square root estimate: one instruction, and the same bytes.",
           .stages = {"magnitude"},
           .blocks = {.preferred = {32, 8}},
           .drawback = "The root is a small part of the work, beside addresses and borders."},
          run};
}

}  // namespace kernelscope::detail::sobel

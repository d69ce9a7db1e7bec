// Sobel, by definition: the length of the gradient, rounded and capped at 255.
#include <algorithm>
#include <cmath>

#include "gpu/gradients/gradient.hpp"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

void run(const Job& job, const Context& /*context*/) {
  for (int y = 0; y < job.gray.height; ++y) {
    for (int x = 0; x < job.gray.width; ++x) {
      const auto [dx, dy] = reflected_gradient(job.gray, x, y);
      const long length = std::lround(std::sqrt(dx * dx + dy * dy));
      job.magnitude(x, y) = static_cast<u8>(std::min(length, 255L));
    }
  }
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: each gradient's length, in double precision."},
          run};
}

}  // namespace kernelscope::detail::sobel

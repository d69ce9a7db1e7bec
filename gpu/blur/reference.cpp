// Blur, by definition: the taps down each column, then along each row, rounded once.
#include <vector>

#include "gpu/blur/job.hpp"

namespace kernelscope::detail::blur {
namespace {

void run(const Job& job, const Context& /*context*/) {
  const auto [width, height] = job.gray.size();
  const int radius = job.taps.radius;
  std::vector<u32> column_sums(width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      column_sums[x] = 0;
      for (int i = -radius; i <= radius; ++i) {
        column_sums[x] += job.taps.weights[radius + i] * job.gray(x, reflect(y + i, height));
      }
    }
    for (int x = 0; x < width; ++x) {
      u32 sum = 0;
      for (int i = -radius; i <= radius; ++i) {
        sum += job.taps.weights[radius + i] * column_sums[reflect(x + i, width)];
      }
      job.blurred(x, y) = round_sum(sum);
    }
  }
}

}  // namespace

Rung<Job> reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: integer taps down and across, with one rounding."},
          run};
}

}  // namespace kernelscope::detail::blur

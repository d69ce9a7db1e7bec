// Blur, by definition: the taps down each column, then along each row, rounded once.
#include <vector>

#include "gpu/blur/job.hpp"

namespace kernelscope::detail::blur {
namespace {

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& /*context*/) {
  const auto [width, height] = job.gray.size();
  const int radius = job.taps.radius;
  std::vector<u32> column_sums(width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      column_sums[x] = 0;
      for (int i = -radius; i <= radius; ++i) {
        column_sums[x] += job.taps.weights[radius + i] * u32{job.gray(x, reflect(y + i, height))};
      }
    }
    for (int x = 0; x < width; ++x) {
      Sum<Pixel> sum = 0;
      for (int i = -radius; i <= radius; ++i) {
        sum += job.taps.weights[radius + i] * Sum<Pixel>{column_sums[reflect(x + i, width)]};
      }
      job.blurred(x, y) = round_sum<Pixel>(sum);
    }
  }
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: integer taps down and across, with one rounding.",
           .depth = Depth::bits16},
          run<u8>,
          nullptr,
          run<u16>};
}

}  // namespace kernelscope::detail::blur

// Gray, by definition: a weighted sum of each pixel's channels.
#include "gpu/gray/job.hpp"

namespace kernelscope::detail::gray {
namespace {

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& /*context*/) {
  for (int y = 0; y < job.gray.height; ++y) {
    for (int x = 0; x < job.gray.width; ++x) job.gray(x, y) = job.gray_at(x, y);
  }
}

}  // namespace

Rung reference() {
  return {{.memory = Memory::host,
           .summary = "The definition: one weighted sum a pixel, in order.",
           .depth = Depth::bits16},
          run<u8>,
          nullptr,
          run<u16>};
}

}  // namespace kernelscope::detail::gray

// Color on the CPU. With the channels' layout known, the compiler turns a row into vectors.
#include "gpu/color/job.hpp"
#include "gpu/cpu/row_shares.hpp"

namespace kernelscope::detail::color {
namespace {

using namespace detail::cpu;

template <int channels>
void select_row(const Job& job, int y) {
  vector_for(0, job.mask.width,
             [colors = job.picture.row(y), mask = job.mask.row(y), ranges = job.ranges,
              swaps = job.blue_first](int x) {
               const u8* const pixel = colors + std::ptrdiff_t{x} * channels;
               const int first = pixel[0];
               const int third = pixel[channels > 1 ? 2 : 0];
               mask[x] = Hsv::of(swaps ? third : first, pixel[channels > 1 ? 1 : 0],
                                 swaps ? first : third)
                                 .lies_in(ranges)
                             ? 255
                             : 0;
             });
}

void run(const Job& job, const Context& context) {
  in_shares(context.image, [&](Share share, auto /*simd*/) {
    for (int y = share.top; y < share.bottom; ++y) {
      if (job.channels == 1) select_row<1>(job, y);
      if (job.channels == 3) select_row<3>(job, y);
      if (job.channels == 4) select_row<4>(job, y);
    }
  });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host, .summary = "Threads share the rows, and divide in vectors."},
          run};
}

}  // namespace kernelscope::detail::color

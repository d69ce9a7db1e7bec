// Color on the CPU. With the channels' layout known, the compiler turns a row into vectors.
#include "gpu/color/job.hpp"
#include "gpu/cpu/row_shares.hpp"

namespace kernelscope::detail::color {
namespace {

using namespace detail::cpu;

constexpr int stretch = 256;

// A stretch has its channels pulled apart first: the compiler makes no vectors of both in one loop.
template <int channels>
void select_row(const Job& job, int y) {
  const ColorParams ranges = job.ranges;
  u8 apart[3][stretch];
  const u8* const red = apart[job.blue_first ? 2 : 0];
  const u8* const blue = apart[job.blue_first ? 0 : 2];
  for (int left = 0; left < job.mask.width; left += stretch) {
    const int count = std::min(job.mask.width - left, stretch);
    const u8* const colors = &job.picture(left * channels, y);
    u8* const mask = &job.mask(left, y);
    for (int x = 0; x < count; ++x) {
      for (int i = 0; i < 3; ++i) apart[i][x] = colors[x * channels + (channels > 1 ? i : 0)];
    }
    for (int x = 0; x < count; ++x)
      mask[x] = Hsv::of(red[x], apart[1][x], blue[x]).lies_in(ranges) ? 255 : 0;
  }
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

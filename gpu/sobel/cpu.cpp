// Sobel on the CPU, with no image of gradients in between.
//
// A row of gradients goes to the first-level cache in 16-bit lanes, and comes straight back for
// its square roots. Single precision is enough: no root that matters lies near a half.
#include <cmath>

#include "gpu/cpu/row_shares.hpp"
#include "gpu/gradients/cpu_gradients.hpp"
#include "gpu/sobel/job.hpp"

namespace kernelscope::detail::sobel {
namespace {

using namespace detail::cpu;

using Scratch = ShareRows<i16, 2>;

constexpr int piece = 32;

void lengths(Portable /*simd*/, const i16* dx, const i16* dy, u8* to) {
  for (int x = 0; x < piece; ++x) {
    // Past the row's end these may be any numbers, whose squares need not fit an int's sum.
    const u32 square = static_cast<u32>(dx[x] * dx[x]) + static_cast<u32>(dy[x] * dy[x]);
    const int halves = static_cast<int>(2 * std::sqrt(static_cast<float>(square)));
    to[x] = static_cast<u8>(std::min((halves + 1) / 2, 255));
  }
}

#ifdef KERNELSCOPE_AVX2
KERNELSCOPE_AVX2 __m256i eight_lengths(__m256i pairs) {
  return _mm256_cvtps_epi32(_mm256_sqrt_ps(_mm256_cvtepi32_ps(_mm256_madd_epi16(pairs, pairs))));
}

KERNELSCOPE_AVX2 __m256i sixteen_lengths(__m256i dx, __m256i dy) {
  return _mm256_packs_epi32(eight_lengths(_mm256_unpacklo_epi16(dx, dy)),
                            eight_lengths(_mm256_unpackhi_epi16(dx, dy)));
}

KERNELSCOPE_AVX2 void lengths(Avx2 /*simd*/, const i16* dx, const i16* dy, u8* to) {
  store(to, pack_to_bytes(sixteen_lengths(load(dx), load(dy)),
                          sixteen_lengths(load(dx + 16), load(dy + 16))));
}
#endif

void run(const Job& job, const Context& context) {
  const auto rows = context.scratch<Scratch>();
  in_shares(context.image, [&](Share share, auto simd) {
    i16* dx = rows(share, 0);
    i16* dy = rows(share, 1);
    for (int y = share.top; y < share.bottom; ++y) {
      each_gradient<reflect>(job.gray, y, [=](int x, i16 across, i16 down) {
        dx[x] = across;
        dy[x] = down;
      });
      write_in_pieces<piece>(job.magnitude.row(y), job.gray.width,
                             [=](int x, u8* to) { lengths(simd, dx + x, dy + x, to); });
    }
  });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads share the rows, and vectors take the gradients and their roots."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::sobel

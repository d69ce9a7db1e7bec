// Blur on the CPU, one row at a time.
//
// The sums down the columns fit 16 bits, so a vector holds many, and one row of them stays in the
// first-level cache for the pass across. That pass needs 32 bits, but one instruction multiplies
// two neighbouring sums by two taps and adds them. The border is written into the row's margins
// once, so no inner loop tests for it. At 16 bits both sums are twice as wide.
#include "gpu/blur/job.hpp"
#include "gpu/cpu/row_shares.hpp"

namespace kernelscope::detail::blur {
namespace {

using namespace detail::cpu;

template <class Pixel>
using ColumnSum = std::conditional_t<sizeof(Pixel) == 1, i16, u32>;
template <class Pixel>
using Scratch = ShareRows<ColumnSum<Pixel>, 1>;

constexpr int piece = 32;

// That instruction takes signed numbers, so the column sums are kept this much too low.
constexpr int bias = 32768;
// The taps add up to 256, so this puts the bias back, with the half that rounds.
constexpr int start_across = 256 * bias + 32768;

template <class Pixel>
void sum_down(const JobOf<Pixel>& job, int y, ColumnSum<Pixel>* sums) {
  using Stored = ColumnSum<Pixel>;
  using Part = std::make_unsigned_t<Stored>;
  const int width = job.gray.width;
  const int radius = job.taps.radius;
  const auto pair_at = [&](int distance) {
    const Pixel* above = job.gray.row(reflect(y - distance, job.gray.height));
    const Pixel* below = job.gray.row(reflect(y + distance, job.gray.height));
    const auto tap = static_cast<Part>(job.taps.weights[radius + distance]);
    return [=](int x) { return static_cast<Part>(tap * static_cast<Part>(above[x] + below[x])); };
  };

  const Pixel* middle = job.gray.row(y);
  const auto centre = static_cast<Part>(job.taps.weights[radius]);
  const auto nearest = [=, pair = pair_at(1)](int x) {
    return static_cast<Part>(centre * middle[x] + pair(x) - (sizeof(Pixel) == 1 ? bias : 0));
  };
  // Two pairs of rows to a pass halve the loads and stores of the sums.
  if (radius % 2 == 1) {
    vector_for(0, width, [=](int x) { sums[x] = static_cast<Stored>(nearest(x)); });
  } else {
    vector_for(0, width, [=, next = pair_at(2)](int x) {
      sums[x] = static_cast<Stored>(nearest(x) + next(x));
    });
  }
  for (int distance = 3 - radius % 2; distance < radius; distance += 2) {
    vector_for(0, width, [=, inner = pair_at(distance), outer = pair_at(distance + 1)](int x) {
      sums[x] = static_cast<Stored>(sums[x] + inner(x) + outer(x));
    });
  }

  for (int i = 1; i <= radius; ++i) {
    sums[-i] = sums[reflect(-i, width)];
    sums[width - 1 + i] = sums[reflect(width - 1 + i, width)];
  }
}

// The taps as wide as the sums, with a zero after them to complete the last pair.
template <class Pixel>
using RowTaps = std::array<ColumnSum<Pixel>, 2 * max_radius + 2>;

// `sums` starts under the first pixel's first tap.
void sum_across(Portable /*simd*/, const i16* sums, const RowTaps<u8>& taps, int radius, u8* to) {
  std::array<int, piece> totals;
  totals.fill(start_across);
  for (int i = 0; i <= 2 * radius; ++i) {
    vector_for(0, piece, [&, tap = taps[i]](int x) { totals[x] += tap * sums[x + i]; });
  }
  vector_for(0, piece, [&](int x) { to[x] = static_cast<u8>(totals[x] >> 16); });
}

void sum_across(Portable /*simd*/, const u32* sums, const RowTaps<u16>& taps, int radius, u16* to) {
  std::array<u64, piece> totals{};
  for (int i = 0; i <= 2 * radius; ++i) {
    vector_for(0, piece, [&, tap = taps[i]](int x) { totals[x] += u64{tap} * sums[x + i]; });
  }
  vector_for(0, piece, [&](int x) { to[x] = round_sum<u16>(totals[x]); });
}

#ifdef KERNELSCOPE_AVX2
// One instruction multiplies every other sum into 64 bits.
KERNELSCOPE_AVX2 __m256i eight_across(const u32* sums, const RowTaps<u16>& taps, int radius) {
  __m256i even = _mm256_set1_epi64x(1LL << 31);
  __m256i odd = even;
  for (int i = 0; i <= 2 * radius; ++i) {
    const __m256i tap = _mm256_set1_epi32(static_cast<int>(taps[i]));
    even = _mm256_add_epi64(even, _mm256_mul_epu32(load(sums + i), tap));
    odd = _mm256_add_epi64(odd, _mm256_mul_epu32(load(sums + i + 1), tap));
  }
  return _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0b10101010);
}

KERNELSCOPE_AVX2 void sum_across(Avx2 /*simd*/, const u32* sums, const RowTaps<u16>& taps,
                                 int radius, u16* to) {
  for (int x = 0; x < piece; x += 16) {
    store(to + x, pack_to_halves(eight_across(sums + x, taps, radius),
                                 eight_across(sums + x + 8, taps, radius)));
  }
}

KERNELSCOPE_AVX2 __m256i sixteen_across(const i16* sums, const RowTaps<u8>& taps, int radius) {
  __m256i even = _mm256_set1_epi32(start_across);
  __m256i odd = even;
  for (int i = 0; i <= 2 * radius; i += 2) {
    const __m256i pair = _mm256_broadcastd_epi32(_mm_loadu_si32(&taps[i]));
    even = _mm256_add_epi32(even, _mm256_madd_epi16(load(sums + i), pair));
    odd = _mm256_add_epi32(odd, _mm256_madd_epi16(load(sums + i + 1), pair));
  }
  return _mm256_blend_epi16(_mm256_srli_epi32(even, 16), odd, 0b10101010);
}

KERNELSCOPE_AVX2 void sum_across(Avx2 /*simd*/, const i16* sums, const RowTaps<u8>& taps,
                                 int radius, u8* to) {
  store(to,
        pack_to_bytes(sixteen_across(sums, taps, radius), sixteen_across(sums + 16, taps, radius)));
}
#endif

template <class Pixel>
void blur_share(auto simd, const JobOf<Pixel>& job, Share share, ColumnSum<Pixel>* sums) {
  RowTaps<Pixel> taps{};
  std::copy_n(job.taps.weights, 2 * job.taps.radius + 1, taps.begin());
  for (int y = share.top; y < share.bottom; ++y) {
    const auto across = [&](int radius) {
      write_in_pieces<piece>(job.blurred.row(y), job.gray.width, [&](int x, Pixel* to) {
        sum_across(simd, sums + x - radius, taps, radius, to);
      });
    };
    sum_down(job, y, sums);
    // A constant radius unrolls the loop over the taps, which matters when they are few.
    if (job.taps.radius == 1) {
      across(1);
    } else if (job.taps.radius == 2) {
      across(2);
    } else {
      across(job.taps.radius);
    }
  }
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  const auto sums = context.scratch<Scratch<Pixel>>();
  in_shares(context.image, [&](Share share, auto simd) {
    if (job.taps.radius > 0) return blur_share(simd, job, share, sums(share));
    for (int y = share.top; y < share.bottom; ++y) {
      std::copy_n(job.gray.row(y), job.gray.width, job.blurred.row(y));
    }
  });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads share the rows, and a row of 16-bit sums stays in the cache.",
           .depth = Depth::bits16},
          run<u8>,
          reserve<Scratch<u8>>,
          run<u16>,
          reserve<Scratch<u16>>};
}

}  // namespace kernelscope::detail::blur

// Gray on the CPU, 32 pixels at a time.
//
// The arithmetic is trivial; the cost is pulling interleaved channels apart. A byte shuffle
// spreads them into pairs of 16-bit lanes, and one instruction then multiplies and adds a pair.
// That leaves the loop waiting for memory, which more threads can share.
#include "gpu/cpu/row_shares.hpp"
#include "gpu/gray/job.hpp"

namespace kernelscope::detail::gray {
namespace {

using namespace detail::cpu;

// Converts the start of a row, and returns how many pixels that was.
template <int channels, class Pixel>
int convert_by_shuffles(Portable /*simd*/, const Pixel* /*colors*/, Pixel* /*gray*/, int /*width*/,
                        Weights /*weights*/) {
  return 0;
}

#ifdef KERNELSCOPE_AVX2
// The gray of four pixels, and in the upper half of the four that lie 16 pixels further on.
template <int channels>
KERNELSCOPE_AVX2 __m256i weigh(const u8* colors, Weights weights) {
  const __m256i bytes =
      _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(colors + std::size_t{16} * channels),
                          reinterpret_cast<const __m128i*>(colors));
  // A shuffle index with its top bit set gives a zero.
  const __m256i pixel = _mm256_setr_epi32(0, channels, 2 * channels, 3 * channels,  //
                                          0, channels, 2 * channels, 3 * channels);
  const __m256i pick_two = _mm256_add_epi32(_mm256_or_si256(pixel, _mm256_slli_epi32(pixel, 16)),
                                            _mm256_set1_epi32(static_cast<int>(0x80018000)));
  const __m256i pick_third =
      _mm256_add_epi32(pixel, _mm256_set1_epi32(static_cast<int>(0x80808002)));

  const __m256i two =
      _mm256_madd_epi16(_mm256_shuffle_epi8(bytes, pick_two),
                        _mm256_set1_epi32(static_cast<int>(weights.first | weights.green << 16)));
  const __m256i third = _mm256_madd_epi16(_mm256_shuffle_epi8(bytes, pick_third),
                                          _mm256_set1_epi32(static_cast<int>(weights.third)));
  const __m256i rounding = _mm256_set1_epi32(static_cast<int>(weights.rounding));
  return _mm256_srli_epi32(_mm256_add_epi32(_mm256_add_epi32(two, third), rounding), 15);
}

template <int channels>
KERNELSCOPE_AVX2 int convert_by_shuffles(Avx2 /*simd*/, const u8* colors, u8* gray, int width,
                                         Weights weights) {
  // Four pixels of three channels are loaded as 16 bytes, which reaches into two more.
  constexpr int reach = channels == 3 ? 34 : 32;
  constexpr std::size_t four = std::size_t{4} * channels;
  int x = 0;
  for (; x + reach <= width; x += 32, colors += 8 * four) {
    const __m256i first = _mm256_packs_epi32(weigh<channels>(colors, weights),
                                             weigh<channels>(colors + four, weights));
    const __m256i second = _mm256_packs_epi32(weigh<channels>(colors + 2 * four, weights),
                                              weigh<channels>(colors + 3 * four, weights));
    store(gray + x, _mm256_packus_epi16(first, second));
  }
  return x;
}

// The same at 16 bits, for four pixels and the next four. The instruction takes signed numbers, so
// the values are made 32,768 too low. The weights add up to 2^15, so the result is too.
template <int channels>
KERNELSCOPE_AVX2 __m256i weigh(const u16* colors, Weights weights) {
  constexpr char next = 2 * channels;
  const __m256i pick = _mm256_broadcastsi128_si256(_mm_setr_epi8(
      0, 1, 2, 3, 4, 5, -1, -1, next, next + 1, next + 2, next + 3, next + 4, next + 5, -1, -1));
  const __m256i all = _mm256_set1_epi64x(
      static_cast<long long>(weights.first | weights.green << 16 | u64{weights.third} << 32));
  __m256i sums[2];
  for (std::ptrdiff_t i = 0; i < 2; ++i) {
    const __m256i two =
        _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(colors + (4 + 2 * i) * channels),
                            reinterpret_cast<const __m128i*>(colors + 2 * i * channels));
    sums[i] = _mm256_madd_epi16(
        _mm256_xor_si256(_mm256_shuffle_epi8(two, pick), _mm256_set1_epi16(INT16_MIN)), all);
  }
  const __m256i rounding = _mm256_set1_epi32(static_cast<int>(weights.rounding + (1U << 30)));
  return _mm256_srli_epi32(_mm256_add_epi32(_mm256_hadd_epi32(sums[0], sums[1]), rounding), 15);
}

template <int channels>
KERNELSCOPE_AVX2 int convert_by_shuffles(Avx2 /*simd*/, const u16* colors, u16* gray, int width,
                                         Weights weights) {
  constexpr std::size_t eight = std::size_t{8} * channels;
  // The hardware's prefetcher stops at each page's end, so this asks for the next page early.
  constexpr int page = 4096 / sizeof(u16);
  constexpr int cache_line = 64 / sizeof(u16);
  int x = 0;
  for (; x + 16 < width; x += 16, colors += 2 * eight) {
    __builtin_prefetch(colors + page);
    __builtin_prefetch(colors + page + cache_line);
    __builtin_prefetch(gray + x + page / 2, 1);
    store(gray + x, pack_to_halves(weigh<channels>(colors, weights),
                                   weigh<channels>(colors + eight, weights)));
  }
  return x;
}
#endif

template <int channels, class Pixel>
void convert_row(auto simd, const Pixel* colors, Pixel* gray, int width, Weights weights) {
  vector_for(convert_by_shuffles<channels>(simd, colors, gray, width, weights), width, [=](int x) {
    const Pixel* pixel = colors + std::ptrdiff_t{x} * channels;
    gray[x] = static_cast<Pixel>(weights(pixel[0], pixel[1], pixel[2]));
  });
}

template <class Pixel>
void run(const JobOf<Pixel>& job, const Context& context) {
  in_shares(context.image, [&](Share share, auto simd) {
    for (int y = share.top; y < share.bottom; ++y) {
      if (job.channels == 3) {
        convert_row<3>(simd, job.picture.row(y), job.gray.row(y), job.gray.width, job.weights);
      } else if (job.channels == 4) {
        convert_row<4>(simd, job.picture.row(y), job.gray.row(y), job.gray.width, job.weights);
      } else {
        std::copy_n(job.picture.row(y), job.gray.width, job.gray.row(y));
      }
    }
  });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads share the rows, and byte shuffles weigh 32 pixels at a time.",
           .depth = Depth::bits16},
          run<u8>,
          nullptr,
          run<u16>};
}

}  // namespace kernelscope::detail::gray

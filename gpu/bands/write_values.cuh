// Giving each pixel of a band 32 bits that depend on its run.
#pragma once

#include "gpu/bands/band.cuh"
#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::bands {

// Each pixel of the block's share gets value_of(its run), or 0. A thread takes four. In a mask two
// neighbours that are both set share a run, which halves the look-ups.
template <class Word, class ValueOf>
__device__ void write_values(const Band<Word>& band, Plane<u32> output, ValueOf value_of) {
  constexpr int each = 4;
  constexpr int threads_per_word = word_pixels / each;
  constexpr int together = word_pixels / Word::most_runs;
  const Plane<u32> pixels = output.image(band.image);
  const int first = lane() % threads_per_word * each;
#pragma unroll 2
  for (int index = band.share_start + thread_rank() / threads_per_word; index < band.share_end;
       index += block_threads() / threads_per_word) {
    const Word word = band.words[index];
    Vector four;
    const u32 starts = word.starts() >> first;
    u32 run = word.run_at(first + together - 1);
#pragma unroll
    for (int i = 0; i < each; i += together) {
      if (i > 0 && (starts >> i & ((1 << together) - 1)) != 0) ++run;
      const u32 bits = word.bits >> (first + i) & ((1 << together) - 1);
      const u32 value = bits != 0 ? value_of(run) : 0;
      for (int j = 0; j < together; ++j) four.words[i + j] = (bits >> j & 1) != 0 ? value : 0;
    }
    const int2 at = band.corner_of(index);
    store_pixels(four, &pixels(at.x + first, at.y), pixels.width - at.x - first);
  }
}

}  // namespace kernelscope::detail::bands

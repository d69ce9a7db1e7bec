// Loading a mask as words of 32 pixels, a few to a thread.
#pragma once

#include "gpu/bands/run_words.cuh"
#include "gpu/levels/bytes_above.cuh"

namespace kernelscope::detail::bands {

// The block takes `count` words, which start at the pixels that corner_of(word) gives. It calls
// visit(word, corner, bits) for each, with a bit for each pixel that is above the level. All its
// loads are in flight at once.
template <class CornerOf, class Visit>
__device__ void load_words(Plane<const u8> gray, int level, bool invert, int count,
                           CornerOf corner_of, Visit visit) {
  const auto each_word = [&](auto take) {
#pragma unroll
    for (int i = 0; i < words_per_thread; ++i) {
      const int word = i * block_threads() + thread_rank();
      if (word < count) take(i, word, corner_of(word));
    }
  };
  Vectors<2> loaded[words_per_thread];
  each_word([&](int i, int /*word*/, int2 at) {
    loaded[i] = load_vectors<2>(&gray(at.x, at.y), gray.width - at.x);
  });
  each_word([&](int i, int word, int2 at) {
    visit(word, at, levels::bits_above(loaded[i], gray.width - at.x, level, invert));
  });
}

}  // namespace kernelscope::detail::bands

// Masks as a source of bands: how their words are loaded, and which of their runs touch.
#pragma once

#include "gpu/bands/band.cuh"
#include "gpu/bands/word_loads.cuh"
#include "gpu/components/run_contacts.cuh"

namespace kernelscope::detail::bands {

struct MaskSource {
  using Word = MaskWord;

  __device__ void load(const Band<Word>& band) const {
    load_words(
        gray.image(band.image), level, invert, band.word_count,
        [&](int word) { return band.corner_of(word); },
        [&](int word, int2 /*corner*/, u32 bits) { band.words[word].bits = bits; });
  }

  // A bit at each place where a run of `own` may touch one of `above`.
  [[nodiscard]] __device__ u32 contacts(Word own, Word above) const {
    return components::contacts(own.bits, above.bits, diagonals, own.carry(), above.carry());
  }

  // Calls visit(own run, run above) for the runs that touch at bit x of those. `corner` is the
  // first pixel of `own`.
  template <class Visit>
  __device__ void each_pair(Word own, Word above, int /*image*/, int2 /*corner*/, int x,
                            Visit visit) const {
    visit(own.run_at(x), above.run_at(x));
  }

  // Of two neighbouring pixels that are both in runs.
  [[nodiscard]] __device__ bool are_joined(int /*image*/, int2 a, int2 b) const {
    return diagonals || a.x == b.x || a.y == b.y;
  }

  Plane<const u8> gray;
  int level;
  bool invert;
  bool diagonals;
};

}  // namespace kernelscope::detail::bands

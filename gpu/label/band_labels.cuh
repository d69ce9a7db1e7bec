// Numbering the components of an image that was cut into bands (docs/labelling.md).
//
// Bands follow each other in raster order, as the parts of each do, and a component's root is its
// first part. So its label is that part's place, less the parts before it that were merged into
// others. No kernel has to sort or rank the roots.
#pragma once

#include "gpu/bands/id_source.cuh"
#include "gpu/bands/mask_source.cuh"
#include "gpu/bands/parts.cuh"
#include "gpu/label/foreground.cuh"
#include "gpu/runtime/call.hpp"

namespace kernelscope::detail::label {

using bands::IdSource;
using bands::Layout;
using bands::MaskSource;

// Up to this many in an image, each block sums the bands' counts for itself.
constexpr int few_bands = 1024;

template <class Source>
__host__ __device__ Source source_of(const Job& job, int level = 0) {
  if constexpr (std::is_same_v<Source, IdSource>) {
    return {job.ids, job.is_object, job.params.connectivity == 8};
  } else {
    return {job.gray, level, job.params.invert, job.params.connectivity == 8};
  }
}

template <class Source>
struct BandLabels {
  using Word = typename Source::Word;

  explicit BandLabels(Arena& arena)
      : otsu(arena),
        parts(arena),
        merged(arena.take<u32>(parts.all_words(arena))),
        roots_before(arena.take<u32>(parts.most_bands(arena) + arena.images)) {}

  static Layout layout_for(const Context& context) {
    return bands::Parts<Word>::layout_for(context, (few_bands + 1) * sizeof(u32));
  }

  // The stages up to "join", which also empties the rows that `table` will need.
  void find_parts(const Job& job, const Layout& layout, const Context& context,
                  Rows table = {}) const;

  // The stage "write".
  void write_labels(const Job& job, const Layout& layout, const Context& context) const;

  // For a kernel that calls label_parts().
  static Grid grid_of(const Layout& layout, int warps) {
    const int sums = std::min(layout.blocks_per_image, few_bands) + 1;
    return with_shared(layout.grid_of(warps), layout.shared_bytes + sums * sizeof(u32));
  }

  // The whole block fills in the number of components before each band, and after the last.
  __device__ void sum_roots(const Layout& layout, int image, u32* before_band) const {
    const u32 count = layout.blocks_per_image;
    u32 total = 0;
#pragma unroll 1
    for (u32 first = 0; first <= count; first += block_threads()) {
      const u32 band = first + thread_rank();
      const BlockSum sum = block_sum(band < count ? parts.counts_of(layout, image, band).roots : 0);
      if (band <= count) before_band[band] = total + sum.before;
      total += sum.total;
      __syncthreads();
    }
  }

  // After "join", the whole block calls visit(part, label) for its parts from `first` to `end`.
  // Returns the image's count of components.
  template <class Visit>
  __device__ u32 label_parts(const bands::StoredBand<Word>& band, u32 first, u32 end,
                             Visit visit) const {
    const Layout& layout = band.layout;
    const int count = layout.blocks_per_image;
    // The first walks start before the sum, so that the two wait for the L2 cache together.
    if (thread_rank() < count) prefetch_near(&parts.counts_of(layout, band.image, thread_rank()));
    u32 part = first + thread_rank();
    Place root = part < end ? place_of(band, part) : Place{};
    u32* before_band = roots_before + band.image * (count + 1);
    if (count <= few_bands) {
      before_band = band.shared_values() + Layout::arrays * layout.shared_runs;
      sum_roots(layout, band.image, before_band);
    }
    while (part < end) {
      visit(part, before_band[root.band] + root.roots_before + 1);
      part += block_threads();
      if (part < end) root = place_of(band, part);
    }
    return before_band[count];
  }

  Otsu otsu;
  bands::Parts<Word> parts;
  u32* merged;        // a bit for each part. A band's bits start at its first word.
  u32* roots_before;  // each band, where there are more than a few

 private:
  struct Place {
    u32 band;
    u32 roots_before;  // within that band
  };

  // Of the part's root.
  [[nodiscard]] __device__ Place place_of(const bands::StoredBand<Word>& own, u32 part) const {
    const u32 node = own.root_of(part);
    const u32 band = node / Word::most_runs / own.layout.by_band_words;
    const u32 first_word = band * own.layout.band_words;
    const u32 root = node - first_word * Word::most_runs;
    const u32* const bits = merged + (own.words_before - own.first_word + first_word);
    u32 merged_before = __popc(bits[root / 32] & low_bits(static_cast<int>(root % 32)));
#pragma unroll 4
    for (u32 i = 0; i < root / 32; ++i) merged_before += __popc(bits[i]);
    return {band, root - merged_before};
  }
};

}  // namespace kernelscope::detail::label

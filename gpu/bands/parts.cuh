// What the first kernel leaves in global memory for the others: the bands' words, the part that
// each run belongs to, and a union-find with a node for each part.
#pragma once

#include "gpu/bands/local_forest.cuh"
#include "gpu/components/spliced_forest.cuh"
#include "gpu/runtime/text.hpp"

namespace kernelscope::detail::bands {

// Reading a sector that was written only in part waits for memory to fill in the rest.
template <class T>
__device__ u32 whole_sectors(u32 count) {
  constexpr u32 each = 32 / sizeof(T);
  return (count + each - 1) / each * each;
}

struct alignas(16) BandCounts {
  u32 runs;
  u32 parts;
  u32 roots;  // the parts that no seam has merged into an earlier one; only label keeps it true
};

// A band's nodes start at `most_runs` times its first word, so they follow in raster order.
template <class Word>
struct Parts {
  explicit Parts(Arena& arena)
      : counts(arena.take<BandCounts>(most_bands(arena))),
        words(arena.take<Word>(all_words(arena))),
        of_run(arena.take<u16>(all_nodes(arena))),
        links(arena.take<u32>(all_nodes(arena))),
        values(arena.take<u32>(all_nodes(arena))) {}

  static std::size_t all_words(const Arena& arena) { return arena.images * words_in(arena.image); }
  static std::size_t all_nodes(const Arena& arena) { return all_words(arena) * Word::most_runs; }
  static std::size_t most_bands(const Arena& arena) {
    return all_words(arena) / Layout::least_words + arena.images;
  }

  // Throws an ArgumentError if an image's runs could not be numbered in 32 bits.
  static Layout layout_for(const Context& context, int reserved_bytes = 0) {
    if (words_in(context.image) * Word::most_runs >= anchor) {
      throw ArgumentError(concat("ids of ", context.image, " may have more runs than `tuned` can ",
                                 "number; use `cpu`"));
    }
    return Layout::in_bands<Word>(context, reserved_bytes);
  }

  // The links are not needed until a band's runs are joined.
  [[nodiscard]] __device__ Spill spill() const { return {links, values}; }

  [[nodiscard]] __device__ BandCounts& counts_of(const Layout& layout, int image, u32 band) const {
    return counts[image * layout.blocks_per_image + band];
  }

  // Each image numbers its nodes from 0. This is where they lie in an array of the whole batch's.
  [[nodiscard]] __device__ static std::size_t nodes_before(const Layout& layout, int image) {
    return std::size_t{Word::most_runs} * layout.image_words * image;
  }
  [[nodiscard]] __device__ SplicedForest forest(const Layout& layout, int image) const {
    return {links + nodes_before(layout, image)};
  }

  // By its place in the image.
  [[nodiscard]] __device__ Word word_at(const Layout& layout, int image, int word) const {
    return words[image * static_cast<u32>(layout.image_words) + word];
  }
  [[nodiscard]] __device__ static u32 first_node_near(const Layout& layout, u32 word) {
    return word / layout.by_band_words * layout.band_words * Word::most_runs;
  }
  [[nodiscard]] __device__ u32 node_of(const Layout& layout, int image, u32 first_node,
                                       u32 run) const {
    return first_node + of_run[nodes_before(layout, image) + first_node + run];
  }

  // The whole block calls it, to number its band's parts and store them. is_anchored(root, part) is
  // asked once for each, and may read `spare` at that root. Returns the number of parts.
  template <class IsAnchored>
  __device__ u32 store(const Band<Word>& band, const LocalForest& joined, u32* spare,
                       IsAnchored is_anchored) const {
    constexpr u32 anchored = 1U << 16;
    const auto note = [&](u32 root, u32 part) {
      spare[root] = is_anchored(root, part) ? part | anchored : part;
    };
    const u32 count = joined.number_parts(note);
    each_below(band.word_count, [&](u32 i) { words[band.words_before + i] = band.words[i]; });

    const SplicedForest nodes = forest(band.layout, band.image);
    const u32 first_node = static_cast<u32>(band.first_word) * Word::most_runs;
    const bool may_read_links = band.run_count > band.layout.shared_runs;
#pragma unroll 1
    for (u32 first = 0; first < band.run_count; first += block_threads()) {
      const u32 run = first + thread_rank();
      const u32 root = run < band.run_count ? joined.root_of(run) : 0;
      if (may_read_links) __syncthreads();
      const u32 found = spare[root];
      const u32 node = first_node + found % anchored;
      if (run < whole_sectors<u16>(band.run_count)) of_run[band.runs_before() + run] = found;
      if (run == root) nodes.set_parent(node, found >= anchored ? anchor : node);
    }
    if (const u32 part = count + thread_rank(); part < whole_sectors<u32>(count))
      nodes.set_parent(first_node + part, anchor);
    if (thread_rank() == 0)
      counts_of(band.layout, band.image, band.index) = BandCounts{band.run_count, count, count};
    return count;
  }

  BandCounts* counts;
  Word* words;
  u16* of_run;  // its part, counted from the band's first
  u32* links;
  u32* values;  // for a band that has more runs than shared memory holds
};

// A block's band, as the first kernel left it. That has finished before the next but one starts, so
// this may be made, and its parts loaded, while the seams are being joined.
template <class Word>
struct StoredBand : Band<Word> {
  __device__ StoredBand(const Parts<Word>& parts, const Layout& layout)
      : Band<Word>(layout),
        parts(parts),
        first_node(static_cast<u32>(this->first_word) * Word::most_runs) {
    const BandCounts& counts = parts.counts_of(layout, this->image, this->index);
    this->run_count = __ldcg(&counts.runs);
    part_count = __ldcg(&counts.parts);
    using Raw = std::conditional_t<sizeof(Word) == sizeof(uint2), uint2, uint4>;
    const auto* const from = reinterpret_cast<const Raw*>(parts.words + this->words_before);
#pragma unroll 4
    for (int index = thread_rank(); index < this->word_count; index += block_threads()) {
      reinterpret_cast<Raw*>(this->words)[index] = __ldcg(from + index);
    }
  }

  // Calls work(part_of, values, room), with each run's part and `room` values, which is at least
  // one for each part. The block must meet at a barrier before it reads `part_of`, or the words.
  template <class Work>
  __device__ void with_parts(Work work) const {
    const u16* const stored = parts.of_run + this->runs_before();
    const u32 room = this->layout.shared_runs;
    u32* const shared = this->shared_values();
    if (this->run_count <= room) {
      // They go in pairs, and what they leave of the two arrays holds the values.
      const u32 pairs = (this->run_count + 1) / 2;
#pragma unroll 4
      for (u32 i = thread_rank(); i < pairs; i += block_threads()) {
        shared[i] = __ldcg(reinterpret_cast<const u32*>(stored) + i);
      }
      work(reinterpret_cast<const u16*>(shared), shared + pairs, Layout::arrays * room - pairs);
    } else {
      const bool fit = part_count <= Layout::arrays * room;
      work(stored, fit ? shared : parts.values + this->runs_before(),
           fit ? Layout::arrays * room : this->word_count * Word::most_runs);
    }
  }

  // Once the seams are joined.
  [[nodiscard]] __device__ u32 root_of(u32 part) const {
    return parts.forest(this->layout, this->image).read_root(first_node + part);
  }

  const Parts<Word>& parts;
  u32 first_node;
  u32 part_count;
};

}  // namespace kernelscope::detail::bands

// Joining the parts that touch across the seams between bands.
#pragma once

#include "gpu/bands/parts.cuh"

namespace kernelscope::detail::bands {

constexpr int seam_threads = 128;
constexpr int threads_per_seam_word = 8;

// The layers of the grid share each seam.
inline Grid seam_grid(const Layout& layout) {
  dim3 blocks = layout.grid().blocks;
  blocks.z =
      divide_up(std::min(layout.columns, layout.band_words) * threads_per_seam_word, seam_threads);
  return {.blocks = blocks, .threads = dim3(seam_threads), .starts_early = true};
}

// A band that starts within a row sees nothing to its left. So three threads each try to join the
// pixel before the cut to one of the three after it.
template <class Source, class Unite>
__device__ void join_cut(const Source& source, const Parts<typename Source::Word>& parts,
                         const Layout& layout, int2 after, Unite unite) {
  const int image = layout.own_image();
  const auto node_at = [&](int2 pixel) {
    const int place = pixel.y * layout.columns + pixel.x / word_pixels;
    const auto word = parts.word_at(layout, image, place);
    const int x = pixel.x % word_pixels;
    if ((word.bits >> x & 1) == 0) return anchor;
    return parts.node_of(layout, image, parts.first_node_near(layout, place), word.run_at(x));
  };
  const int2 before{after.x - 1, after.y};
  after.y += thread_column() - 1;
  if (after.y < 0 || after.y >= layout.size.height) return;
  const u32 a = node_at(before);
  const u32 b = node_at(after);
  if (a != anchor && b != anchor && a != b && source.are_joined(image, before, after)) unite(a, b);
}

__device__ inline u32 without_lowest(u32 bits, u32 count) {
#pragma unroll
  for (u32 i = 0; i < threads_per_seam_word; ++i) bits &= i < count ? bits - 1 : bits;
  return bits;
}

// A whole kernel's work. A few threads share each word that has another band above it, and take its
// contacts in turn. merged(node) is called once for each part that stops being a root.
template <class Source, class Merged>
__device__ void join_seams(const Source& source, const Parts<typename Source::Word>& parts,
                           const Layout& layout, Merged merged) {
  const Band<typename Source::Word> band(layout);
  const u32 thread = blockIdx.z * seam_threads + threadIdx.x;
  const int index = static_cast<int>(thread / threads_per_seam_word);
  const int place = band.first_word + index;
  const u32 nodes_above = parts.first_node_near(layout, place - layout.columns);
  const u32 own_nodes = band.first_word * u32{Source::Word::most_runs};
  const int2 corner = band.corner_of(index);
  const auto unite = [&](u32 a, u32 b) {
    const u32 linked = parts.forest(layout, band.image).splice(a, b);
    if (linked != anchor) merged(linked);
  };
  wait_and_admit_next_kernel();
  if (index >= min(layout.columns, band.word_count)) return;

  if (place >= layout.columns) {
    const auto own = parts.word_at(layout, band.image, place);
    const auto above = parts.word_at(layout, band.image, place - layout.columns);
    u64 last_pair = 0;
    const auto unite_runs = [&](u32 run, u32 touched) {
      const u32 a = parts.node_of(layout, band.image, own_nodes, run);
      const u32 b = parts.node_of(layout, band.image, nodes_above, touched);
      // Two large parts may touch all along the seam, and one lane's word for it is enough.
      const u64 pair = u64{a} << 32 | b;
      if (lowest_bit(__match_any_sync(__activemask(), pair)) != lane()) return;
      if (pair != last_pair) unite(a, b);
      last_pair = pair;
    };
    u32 pending = without_lowest(source.contacts(own, above), thread % threads_per_seam_word);
    for (; pending != 0; pending = without_lowest(pending, threads_per_seam_word)) {
      source.each_pair(own, above, band.image, corner, lowest_bit(pending), unite_runs);
    }
  }
  if (thread < 3 && corner.x > 0) join_cut(source, parts, layout, corner, unite);
}

}  // namespace kernelscope::detail::bands

// The scratch memory of `bit_runs`: a node for each run, a map of the roots, and their numbers.
#pragma once

#include "gpu/label/foreground.cuh"
#include "gpu/label/tile_runs.cuh"

namespace kernelscope::detail::label {

constexpr int max_warps = 16;

// In a word of ids, where every pixel may start a run.
constexpr int max_id_runs = tile_side;

struct TileLabels {
  explicit TileLabels(Arena& arena)
      : otsu(arena),
        arrivals(arena.take<u32>(1)),
        tiles(arena),
        pixels(arena.take<u32>(tiles.words())),
        roots(arena.take<u32>(tiles.words())),
        roots_before_word(arena.take<u32>(tiles.words())),
        roots_before_tile_row(arena.take<u32>(tiles.rows)),
        forest{arena.take<u32>(tiles.words() * max_id_runs)} {}

  // The first kernel calls it for every word.
  __device__ void store_roots(u32 word, u32 bits) const {
    roots[word] = bits;
    if (word == 0) *arrivals = 0;
  }

  Otsu otsu;
  u32* arrivals;
  BitTiles tiles;
  u32* pixels;
  u32* roots;              // a bit for each run of a word that is a root
  u32* roots_before_word;  // within its row of tiles
  u32* roots_before_tile_row;
  Forest forest;
};

// Every link takes one run out of the map of roots.
template <int runs = max_runs>
__device__ void unite_runs(u32 a, u32 b, const TileLabels& scratch) {
  const RasterOrder<runs> order{static_cast<u32>(scratch.tiles.columns)};
  const u32 linked = scratch.forest.unite(a, b, order);
  if (linked == anchor) return;
  atomicAnd(&scratch.roots[word_of(tile_of<runs>(linked), row_of(linked))],
            ~(1U << run_of<runs>(linked)));
  // Runs that link at the same moment make a chain, which `write` could only walk.
  static_cast<void>(scratch.forest.find(linked));
}

template <int runs = max_runs>
__device__ u32 number_of(u32 root, const TileLabels& scratch) {
  const u32 word = word_of(tile_of<runs>(root), row_of(root));
  return scratch.roots_before_tile_row[tile_of<runs>(root) / scratch.tiles.columns] +
         scratch.roots_before_word[word] + __popc(scratch.roots[word] << (31 - run_of<runs>(root)));
}

// The stages "rank" and "write", once all runs are united. `tiles` has a warp for each tile. Runs
// of ids come with a word of their starts for each word of pixels.
void write_labels(const Job& job, const TileLabels& scratch, const Grid& tiles,
                  const Context& context, const u32* id_starts = nullptr);

}  // namespace kernelscope::detail::label

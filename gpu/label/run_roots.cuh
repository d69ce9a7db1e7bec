// What the rungs with a bit a pixel share: a node for each run, a map of roots, and the numbering.
#pragma once

#include "gpu/components/run_forest.cuh"
#include "gpu/label/foreground.cuh"
#include "gpu/levels/bytes_above.cuh"

namespace kernelscope::detail::label {

using namespace components;

constexpr int max_warps = 16;

// In a word of ids, where every pixel may start a run.
constexpr int max_id_runs = tile_side;

struct RunRoots {
  explicit RunRoots(Arena& arena)
      : otsu(arena),
        arrivals(arena.take<u32>(1)),
        tiles(arena),
        pixels(arena.take<u32>(tiles.words())),
        roots(arena.take<u32>(tiles.words())),
        roots_before_word(arena.take<u32>(tiles.words())),
        roots_before_band(arena.take<u32>(std::size_t{1} * tiles.bands * tiles.images)),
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
  u32* roots_before_word;  // within its band
  u32* roots_before_band;  // in the whole batch
  Forest forest;
};

// This lane's row of the tile.
__device__ inline u32 foreground_bits(const Job& job, TilePlace tile) {
  return levels::bits_above(job.gray.image(tile.image), tile.column * tile_side,
                            tile.band * tile_side + thread_column(), threshold_of(job, tile.image),
                            job.params.invert);
}

// Every link takes one run out of the map of roots.
template <int runs = max_runs>
__device__ void unite_runs(u32 a, u32 b, const RunRoots& scratch) {
  const RasterOrder<runs> order{static_cast<u32>(scratch.tiles.columns)};
  const u32 linked = scratch.forest.unite(a, b, order);
  if (linked == anchor) return;
  atomicAnd(&scratch.roots[word_of(tile_of<runs>(linked), row_of(linked))],
            ~(1U << run_of<runs>(linked)));
  // Runs that link at the same moment make a chain, which `write` could only walk.
  static_cast<void>(scratch.forest.find(linked));
}

__device__ inline u32 roots_before_image(int image, const RunRoots& scratch) {
  return image == 0 ? 0 : scratch.roots_before_band[image * scratch.tiles.bands];
}

// It counts on through the batch.
template <int runs = max_runs>
__device__ u32 number_of(u32 root, const RunRoots& scratch) {
  const u32 word = word_of(tile_of<runs>(root), row_of(root));
  return scratch.roots_before_band[tile_of<runs>(root) / scratch.tiles.columns] +
         scratch.roots_before_word[word] + __popc(scratch.roots[word] << (31 - run_of<runs>(root)));
}

// The stages "rank" and "write", once all runs are united. `tiles` has a warp for each tile. Runs
// of ids come with a word of their starts for each word of pixels.
void write_labels(const Job& job, const RunRoots& scratch, const Grid& tiles,
                  const Context& context, const u32* id_starts = nullptr);

}  // namespace kernelscope::detail::label

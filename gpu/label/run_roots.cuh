// What the rungs with a bit a pixel share: a node for each run, a map of roots, and the numbering.
#pragma once

#include "gpu/label/foreground.cuh"
#include "gpu/label/run_forest.cuh"
#include "gpu/threshold/bytes_above.cuh"

namespace kernelscope::detail::label {

constexpr int max_warps = 16;

struct RunRoots {
  explicit RunRoots(Arena& arena)
      : otsu(arena),
        arrivals(arena.take<u32>(1)),
        tiles(arena.image),
        pixels(arena.take<u32>(tiles.words())),
        roots(arena.take<u32>(tiles.words())),
        roots_before_word(arena.take<u32>(tiles.words())),
        roots_before_band(arena.take<u32>(tiles.bands)),
        forest{arena.take<u32>(tiles.words() * max_runs)} {}

  Otsu otsu;
  u32* arrivals;  // zero between calls, so it comes before all that depends on the size
  BitTiles tiles;
  u32* pixels;
  u32* roots;              // a bit for each run of a word that is a root
  u32* roots_before_word;  // within its band
  u32* roots_before_band;
  Forest forest;
};

// A bit for each of 32 bytes that exceeds the level.
__device__ inline u32 threshold_bits(const Vectors<2>& bytes, int level) {
  const threshold::BytesAbove above(level);
  u32 bits = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    bits |= gather_top_bits(above(bytes.words[2 * i]), above(bytes.words[2 * i + 1])) << (8 * i);
  }
  return bits;
}

// The 32 pixels from (x, y), where x is inside the image. Those outside it are background.
__device__ inline u32 foreground_bits(const Job& job, int x, int y) {
  u32 bits = 0;
  if (y < job.gray.height) {
    bits = threshold_bits(load_vectors<2>(&job.gray(x, y), job.gray.width - x), threshold_of(job));
    bits = (job.params.invert ? ~bits : bits) & low_bits(job.gray.width - x);
  }
  return bits;
}

// Nodes are stored tile by tile, but a component's root must be its first run in the image.
struct RasterOrder {
  u32 columns;

  __device__ bool operator()(u32 a, u32 b) const {
    const bool same_band = tile_of(a) / columns == tile_of(b) / columns;
    return same_band && row_of(a) != row_of(b) ? row_of(a) < row_of(b) : a < b;
  }
};

// Every link strikes one run off the map of roots.
__device__ inline void unite_runs(u32 a, u32 b, const RunRoots& scratch) {
  const RasterOrder order{static_cast<u32>(scratch.tiles.columns)};
  const u32 linked = scratch.forest.unite(a, b, order);
  if (linked == anchor) return;
  atomicAnd(&scratch.roots[word_of(tile_of(linked), row_of(linked))], ~(1U << run_of(linked)));
  // Runs that link at the same moment make a chain, which `write` could only walk.
  static_cast<void>(scratch.forest.find(linked));
}

// Once all runs are united, numbers the roots in raster order and writes the labels. The stages are
// "rank" and "write". `tiles` has a warp for each tile.
void write_labels(const Job& job, const RunRoots& scratch, const Grid& tiles,
                  const Context& context);

}  // namespace kernelscope::detail::label

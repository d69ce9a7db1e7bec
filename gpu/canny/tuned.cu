// Canny, tuned: four launches whatever the image, and no return to the host.
//
// classify  walks strips in registers (classify_pairs.cuh) and writes two bits a pixel.
// flood     a warp grows the strong bits of a 32x32 tile, a row an instruction. Weak pixels that
//           are still joined to the tile's rim stay open; the rest are settled.
// join      unites open runs across tiles, and with the anchor where they meet an edge.
// paint     writes each pixel once: an open run is an edge if its root is the anchor.
//
// Union-find is what bounds the launches: a chain through a thousand tiles takes no more of them.
#include "gpu/canny/classify_pairs.cuh"
#include "gpu/label/bit_tiles.cuh"

namespace kernelscope::detail::canny {
namespace {

using label::anchor;
using label::BitTiles;
using label::Forest;
using label::tile_side;

constexpr int rows_per_warp = 8;  // a multiple of 4
constexpr int max_warps = 4;

// paint's blocks are this many tiles wide.
constexpr int tiles_per_block = 8;

struct Scratch {
  explicit Scratch(Arena& arena)
      : tiles(arena.image),
        words(arena.take<u32>(2 * tiles.words())),
        forest{arena.take<u32>(tiles.nodes())} {}

  // Each tile has two words a row. They first hold the verdicts on its left and right half, and
  // after `flood` its edge and open pixels.
  [[nodiscard]] __device__ u32& word(u32 tile, int which, int row) const {
    return words[(2 * tile + which) * tile_side + row];
  }
  [[nodiscard]] __device__ u32& edges(u32 tile, int row) const { return word(tile, 0, row); }
  [[nodiscard]] __device__ u32& open(u32 tile, int row) const { return word(tile, 1, row); }

  BitTiles tiles;
  u32* words;
  Forest forest;
};

template <class Norm>
__global__ void __launch_bounds__(max_warps* warp_size)
    classify(Job job, Scratch scratch, int rows) {
  const Strip strip = stage_strip<repeat>(job.gray, rows, 2);
  Classifier<Norm> classifier(strip, job);
  const bool writes = Strip::place() != Place::outside && strip.x < job.gray.width;
#pragma unroll 1
  for (int row = 0; row < strip.rows; row += 4) {
    Vector verdicts;
#pragma unroll
    for (int i = 0; i < 4; ++i) verdicts.words[i] = classifier.classify(row + i);
    if (writes) {
      const u32 x = strip.x;
      const u32 y = strip.y + row;
      const u32 tile = scratch.tiles.index(x / tile_side, y / tile_side);
      reinterpret_cast<uint4&>(scratch.word(tile, x / vector_bytes % 2, y % tile_side)) =
          verdicts.get();
    }
  }
}

// Grows `reached` through `allowed` until it stops. A lane holds a row.
__device__ u32 flood_fill(u32 reached, u32 allowed) {
  const auto grow = [allowed](u32 bits) {
    const u32 tall =
        bits | __shfl_up_sync(all_lanes, bits, 1) | __shfl_down_sync(all_lanes, bits, 1);
    return (tall | tall << 1 | tall >> 1) & allowed;
  };
  while (true) {
    const u32 once = grow(reached);
    reached = grow(once);
    if (__all_sync(all_lanes, static_cast<int>(reached == once)) != 0) return reached;
  }
}

__global__ void __launch_bounds__(tiles_per_block* warp_size) flood(Size image, Scratch scratch) {
  __shared__ label::TileForest forests[tiles_per_block];
  const auto [column, band] = label::tile_of_warp();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(column, band)) return;
  const u32 tile = scratch.tiles.index(column, band);
  const int row = thread_column();

  const bool in_image = band * tile_side + row < image.height;
  const bool has_right_half = column * tile_side + vector_bytes < image.width;
  const Verdicts left = in_image ? scratch.word(tile, 0, row) : 0;
  const Verdicts right = in_image && has_right_half ? scratch.word(tile, 1, row) : 0;
  const u32 candidates = __byte_perm(left, right, 0x6420);
  const u32 edges = flood_fill(candidates & __byte_perm(left, right, 0x7531), candidates);

  const u32 weak = candidates & ~edges;
  const u32 rim = row == 0 || row == tile_side - 1 ? ~0U : 0x80000001;
  const u32 open = flood_fill(weak & rim, weak);
  scratch.edges(tile, row) = edges;
  scratch.open(tile, row) = open;
  if (__any_sync(all_lanes, static_cast<int>(open != 0)) != 0) {
    forests[thread_row()].plant(open, true, tile, scratch.forest);
  }
}

// What join needs of one row of a tile.
struct SeamRow {
  u32 pixels = 0;
  u32 open = 0;

  [[nodiscard]] __device__ u32 node(u32 tile, int row, int x) const {
    return (open >> x & 1) != 0 ? label::node_at(tile, row, open, x) : anchor;
  }
};

__global__ void __launch_bounds__(tiles_per_block* warp_size) join(Scratch scratch) {
  wait_for_previous_kernel();
  label::visit_seam_contacts(
      scratch.tiles, true,
      [&](u32 tile, int row) {
        const u32 open = scratch.open(tile, row);
        return SeamRow{scratch.edges(tile, row) | open, open};
      },
      [&](u32 a, u32 b) { scratch.forest.unite(a, b, label::AnchorFirst{}); });
}

__device__ u32 anchored_runs(u32 open, u32 tile, int row, Forest forest) {
  u32 anchored = 0;
  for (int run = 0; open != 0; ++run) {
    const u32 rest = label::without_first_run(open);
    if (forest.find(label::node_of(tile, row, run)) == anchor) anchored |= open ^ rest;
    open = rest;
  }
  return anchored;
}

// Sixteen bits as 16 bytes of 0 or 255.
__device__ uint4 bits_to_bytes(u32 bits) {
  const auto word = [bits](int first) {
    return ((bits >> first & 0xf) * 0x00204081 & 0x01010101) * 0xff;
  };
  return {word(0), word(4), word(8), word(12)};
}

__global__ void __launch_bounds__(tiles_per_block* warp_size)
    paint(Plane<u8> edges, Scratch scratch) {
  // A warp settles a tile but writes rows of the image, so the bits change hands here.
  __shared__ u32 settled[tile_side][tiles_per_block + 1];
  const auto [column, band] = label::tile_of_warp();
  wait_for_previous_kernel();
  u32 bits = 0;
  if (scratch.tiles.contains(column, band)) {
    const u32 tile = scratch.tiles.index(column, band);
    const int row = thread_column();
    bits = scratch.edges(tile, row);
    bits |= anchored_runs(scratch.open(tile, row), tile, row, scratch.forest);
  }
  settled[thread_column()][thread_row()] = bits;
  __syncthreads();

  constexpr int halves = 2 * tiles_per_block;
  const int half = thread_column() % halves;
  const int x = (block_column() * halves + half) * vector_bytes;
#pragma unroll
  for (int first = 0; first < tile_side; first += tile_side / 2) {
    const int row = first + thread_rank() / halves;
    store_pixels(edges, x, band * tile_side + row,
                 bits_to_bytes(settled[row][half / 2] >> (half % 2 * vector_bytes)),
                 place_in_run(half, halves));
  }
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  const Grid tiles = label::tile_per_warp_grid(context.image, tiles_per_block);
  context.launch("classify", job.thresholds.l2 ? classify<L2> : classify<L1>,
                 strip_grid(context, rows_per_warp, 2), job, scratch, rows_per_warp);
  context.launch("flood", flood, tiles, context.image, scratch);
  context.launch("join", join, tiles, scratch);
  context.launch("paint", paint, tiles, job.edges, scratch);
}

}  // namespace

Rung<Job> tuned() {
  return {
      {.summary = "Bit planes, flooded in tiles and joined by union-find: no return to the host.",
       .stages = {"classify", "flood", "join", "paint"},
       .blocks = stacked_warps(4, max_warps)},
      run,
      reserve<Scratch>};
}

}  // namespace kernelscope::detail::canny

// Clean, tuned: runs of bits, and no count for a component whose fate is known.
//
// init    joins a 32x32 tile's runs in shared memory, as label does, and adds up each part's area.
// join    unites the parts across the seams.
// count   adds the parts' areas at their roots.
// choose  finds the largest.
// paint   keeps or drops each run whole, and turns the bits into bytes.
//
// A part that touches the border, or is too large to drop already, is tied to the anchor, a root
// that has no storage (forest.cuh). So the background and the large objects never queue on one
// address, and no label is written. It is slowest on noise, where a run is a pixel or two, and when
// only the largest is kept, as every area must then be counted.
#include "gpu/clean/id_regions.cuh"
#include "gpu/components/run_forest.cuh"
#include "gpu/device/paint_bits.cuh"
#include "gpu/levels/bytes_above.cuh"

namespace kernelscope::detail::clean {
namespace {

using namespace components;

constexpr int max_warps = 8;

struct Scratch {
  explicit Scratch(Arena& arena)
      : largest(arena.take<u64>(arena.images)),
        tiles(arena),
        pixels(arena.take<u32>(tiles.words())),
        parts(arena.take<u32>(tiles.words())),
        forest{arena.take<u32>(tiles.words() * max_runs)},
        areas(arena.take<u32>(tiles.words() * max_runs)),
        between(arena.take_plane<u8>()) {}

  [[nodiscard]] __device__ u64 rank(u32 root) const {
    const u32 band = tile_of(root) / tiles.columns;
    const u32 column = tile_of(root) % tiles.columns;
    const u32 word = (band * tile_side + row_of(root)) * tiles.columns + column;
    return rank_of(areas[root], word * max_runs + run_of(root));
  }

  u64* largest;  // the rank of each image's
  BitTiles tiles;
  u32* pixels;
  u32* parts;  // a bit for each run of a word that is the first of a part still to be decided
  Forest forest;
  u32* areas;  // of those parts, and then of the roots' components
  Plane<u8> between;
};

// The area of each of a tile's parts, at its root. Two share a word, to leave room for more warps.
class TileAreas {
 public:
  static constexpr u32 on_border = 0x8000;

  __device__ void clear() {
    for (int i = thread_column(); i < words; i += warp_size) words_[i] = 0;
  }

  __device__ void add(u32 root, u32 area, bool is_on_border) {
    atomicAdd(&words_[root / 2], area << shift(root));
    if (is_on_border) atomicOr(&words_[root / 2], on_border << shift(root));
  }

  [[nodiscard]] __device__ u32 of(u32 root) const {
    return words_[root / 2] >> shift(root) & 0xffff;
  }

 private:
  static constexpr int words = tile_side * TileForest<>::stride / 2;

  __device__ static u32 shift(u32 root) { return 16 * (root % 2); }

  u32 words_[words];
};

struct Tile {
  TileForest<> forest;
  TileAreas areas;
};

// Those of the 32 pixels from (x, y) that are on the border, if that matters.
__device__ u32 border_bits(const Pass& pass, int x, int y) {
  if (pass.at_border == AtBorder::by_area) return 0;
  if (y == 0 || y == pass.from.height - 1) return ~0U;
  return (x == 0 ? 1 : 0) | ~low_bits(pass.from.width - 1 - x);
}

__global__ void __launch_bounds__(threads_in(max_warps)) init_forest(Pass pass, Scratch scratch) {
  const TilePlace place = scratch.tiles.of_warp();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const int row = thread_column();
  const int x = place.column * tile_side;
  const int y = place.band * tile_side + row;
  const u32 tile = scratch.tiles.index(place);
  const u32 bits = levels::bits_above(pass.from.image(place.image), x, y, 0, pass.of_background);
  if (x == 0 && y == 0) scratch.largest[place.image] = 0;
  scratch.pixels[word_of(tile, row)] = bits;

  Tile& own = dynamic_shared<Tile>()[thread_row()];
  own.areas.clear();
  own.forest.join(bits, pass.diagonals);
  const u32 border = border_bits(pass, x, y);
  for (u32 rest = bits, node = TileForest<>::local(row, 0); rest != 0; ++node) {
    const u32 run = take_run(rest);
    own.areas.add(own.forest.find(node), __popc(run), (run & border) != 0);
  }
  __syncwarp();

  // The anchor stands for one fate. Where the border's is to be dropped, a large part must wait.
  const bool anchors_large = pass.at_border != AtBorder::dropped && !pass.only_largest;
  u32 parts = 0;
  for (int run = 0; run < __popc(run_starts(bits)); ++run) {
    const u32 root = own.forest.find(TileForest<>::local(row, run));
    const u32 area = own.areas.of(root);
    const bool is_decided =
        area >= TileAreas::on_border || (anchors_large && area > pass.most_dropped);
    const u32 node = node_of(tile, row, run);
    scratch.forest.parents[node] = is_decided ? anchor : TileForest<>::global(tile, root);
    if (is_decided || root != TileForest<>::local(row, run)) continue;
    parts |= 1U << run;
    scratch.areas[node] = area;
  }
  scratch.parts[word_of(tile, row)] = parts;
}

__global__ void __launch_bounds__(threads_in(max_warps)) join(Scratch scratch, bool diagonals) {
  const auto precedes = [in_raster = RasterOrder<>{static_cast<u32>(scratch.tiles.columns)}](
                            u32 a, u32 b) {
    return a == anchor || (b != anchor && in_raster(a, b));
  };
  wait_for_previous_kernel();
  visit_seam_contacts(scratch.tiles, scratch.pixels, diagonals, [&](u32 a, u32 b) {
    // Runs that link at the same moment make a chain, which `paint` could only walk.
    static_cast<void>(scratch.forest.find(scratch.forest.unite(a, b, precedes)));
  });
}

// Calls visit(node) for the parts that begin in this lane's row of the warp's tile.
template <class Visit>
__device__ void each_part(const Scratch& scratch, Visit visit) {
  const TilePlace place = scratch.tiles.of_warp();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const u32 tile = scratch.tiles.index(place);
  for (u32 rest = scratch.parts[word_of(tile, thread_column())]; rest != 0; rest &= rest - 1) {
    visit(node_of(tile, thread_column(), lowest_bit(rest)));
  }
}

__global__ void __launch_bounds__(threads_in(max_warps)) count(Scratch scratch) {
  each_part(scratch, [&](u32 node) {
    const u32 root = scratch.forest.read_root(node);
    if (root != node && root != anchor) atomicAdd(&scratch.areas[root], scratch.areas[node]);
  });
}

__global__ void __launch_bounds__(threads_in(max_warps)) choose_largest(Scratch scratch) {
  u64 best = 0;
  each_part(scratch, [&](u32 node) {
    if (scratch.forest.parents[node] == node) best = max(best, scratch.rank(node));
  });
  // Few can win, and a look is cheaper than a place in the queue.
  u64* const largest = scratch.largest + scratch.tiles.of_warp().image;
  if (best != 0 && best > *static_cast<volatile u64*>(largest)) atomicMax(largest, best);
}

__device__ bool keeps(const Pass& pass, const Scratch& scratch, int image, u32 root) {
  if (root == anchor) return pass.at_border != AtBorder::dropped;
  return scratch.areas[root] > pass.most_dropped &&
         (!pass.only_largest || scratch.rank(root) == scratch.largest[image]);
}

__global__ void __launch_bounds__(threads_in(tiles_per_block)) paint(Pass pass, Scratch scratch) {
  __shared__ BlockBits bits;
  const TilePlace place = scratch.tiles.of_warp();
  const int row = thread_column();
  wait_for_previous_kernel();
  u32 kept = 0;
  if (scratch.tiles.contains(place)) {
    const u32 tile = scratch.tiles.index(place);
    u32 rest = scratch.pixels[word_of(tile, row)];
    for (int run = 0; rest != 0; ++run) {
      const u32 pixels = take_run(rest);
      if (keeps(pass, scratch, place.image, scratch.forest.read_root(node_of(tile, row, run))))
        kept |= pixels;
    }
  }
  bits[row][thread_row()] = pass.of_background ? ~kept : kept;
  paint_block<true>(bits, pass.to);
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  const int warps = context.block.height;
  const Grid tiles = shaped(tile_per_warp_grid(context, warps));
  job.each_pass(scratch.between, [&](const Pass& pass) {
    context.launch("init", init_forest, moving(with_shared(tiles, warps * sizeof(Tile)), 1), pass,
                   scratch);
    context.launch("join", join, tiles, scratch, pass.diagonals);
    if (pass.needs_areas()) context.launch("count", count, tiles, scratch);
    if (pass.only_largest) context.launch("choose", choose_largest, tiles, scratch);
    context.launch("paint", paint, moving(tile_per_warp_grid(context, tiles_per_block), 1), pass,
                   scratch);
  });
}

}  // namespace

Rung tuned() {
  return {{.summary = "Joins runs of bits, and ties whatever is decided already to one anchor.",
           .stages = {"init", "join", "count", "choose", "paint"},
           .blocks = stacked_warps(8, max_warps),
           .drawback = "A small image gives it few warps, and noise has runs of a pixel or two."},
          run,
          reserve<Scratch>,
          clean_ids,
          reserve<IdRegions>};
}

}  // namespace kernelscope::detail::clean

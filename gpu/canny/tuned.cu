// Canny, tuned: three launches whatever the image, and no return to the host.
//
// classify  walks strips in registers (classify_pairs.cuh) and writes two bits a pixel.
// link      a warp floods a 32x32 tile from its strong bits, a row an instruction. Then, in a
//           union-find over the places where edges cross between tiles (ports.cuh), it joins those
//           that the flood reached to the anchor, and the others to each other where they connect.
// paint     floods on from the ports that ended up anchored, and writes each pixel once.
//
// Union-find is what bounds the launches: a chain through a thousand tiles takes no more of them.
#include "gpu/canny/classify_pairs.cuh"
#include "gpu/canny/ports.cuh"
#include "gpu/runtime/forest.cuh"

namespace kernelscope::detail::canny {
namespace {

constexpr int rows_per_warp = 12;  // a multiple of 4
constexpr int max_warps = 4;
constexpr int linked_per_block = 4;
constexpr int painted_per_block = 8;

// What `link` leaves for `paint`, a word for each lane.
struct LinkedTile {
  u32 edges[tile_side];
  u32 weak[tile_side];
  Port weak_ports[ports_per_lane][warp_size];
};

struct Scratch {
  explicit Scratch(Arena& arena)
      : image(arena.image),
        tiles(image),
        nodes(count_nodes(tiles)),
        verdicts(arena.take<Verdicts>(2 * tiles.words())),
        linked(arena.take<LinkedTile>(tiles.words() / tile_side)),
        forest{arena.take<u32>(nodes)} {}

  // For 16 pixels from (x, y). Stored down each band, as the lanes of `link` read them.
  [[nodiscard]] __device__ Verdicts& verdicts_at(u32 x, u32 y) const {
    const u32 half_tile = y / tile_side * 2 * tiles.columns + x / vector_bytes;
    return verdicts[half_tile * tile_side + y % tile_side];
  }

  Size image;
  BitTiles tiles;
  u32 nodes;
  Verdicts* verdicts;
  LinkedTile* linked;
  Forest forest;
};

// Rides on `classify`, to save a launch.
__device__ void make_every_node_a_root(const Scratch& scratch) {
  const u32 block = block_row() * gridDim.x + block_column();
  const u32 threads = gridDim.x * gridDim.y * gridDim.z * block_threads();
#pragma unroll 1
  for (u32 node = block * block_threads() + thread_rank(); node < scratch.nodes; node += threads) {
    scratch.forest.parents[node] = node;
  }
}

template <class Norm>
__global__ void __launch_bounds__(max_warps* warp_size)
    classify(Job job, Scratch scratch, int rows) {
  const Strip strip = stage_strip<repeat>(job.gray, rows, 2);
  make_every_node_a_root(scratch);
  Classifier<Norm> classifier(strip, job);
#pragma unroll 1
  for (int row = 0; row < strip.rows; row += 4) {
    Vector four_rows;
#pragma unroll
    for (int i = 0; i < 4; ++i) four_rows.words[i] = classifier.classify(row + i);
    if (strip.has_output(job.gray.width)) {
      reinterpret_cast<uint4&>(scratch.verdicts_at(strip.x, strip.y + row)) = four_rows.get();
    }
  }
}

// Grows `reached` through `allowed` until it stops. A lane holds a row.
__device__ u32 flood(u32 reached, u32 allowed) {
  const auto grow = [allowed](u32 bits) { return widened(heightened(bits)) & allowed; };
  while (true) {
    const u32 once = grow(reached);
    reached = grow(once);
    if (!any_lane(reached != once)) return reached;
  }
}

// For each port, the first of those that its weak pixels connect it to within the tile.
__device__ Ports group_leaders(const Ports& ports, u32 weak) {
  Ports waiting = ports;
  Ports leaders;
  while (true) {
    const Port leader{
        warp_min(min(waiting.at[0].bits, min(waiting.at[1].bits, waiting.at[2].bits)))};
    if (!leader.exists()) return leaders;
    const u32 group = flood(thread_column() == leader.row() ? leader.pixel_bit() : 0, weak);
#pragma unroll
    for (int i = 0; i < ports_per_lane; ++i) {
      if (ports.at[i].lies_in(group)) {
        leaders.at[i] = leader;
        waiting.at[i] = {};
      }
    }
  }
}

// Joins each port to its leader, or to the anchor if it has none.
__device__ void unite_ports(Ports ports, Ports leaders, TilePlace tile, const Scratch& scratch) {
  // Each turn takes the lane's first port that has work, so that the lanes' searches overlap.
#pragma unroll 1
  while (true) {
    Port port;
    Port leader;
#pragma unroll
    for (int i = 0; i < ports_per_lane; ++i) {
      if (!port.exists() && ports.at[i].bits != leaders.at[i].bits) {
        port = ports.at[i];
        leader = ports.at[i] = leaders.at[i];
      }
    }
    if (!port.exists()) return;
    scratch.forest.unite(port.node(tile, scratch.tiles),
                         leader.exists() ? leader.node(tile, scratch.tiles) : anchor,
                         AnchorFirst{});
  }
}

struct Candidates {
  Neighbourhood strong;
  Neighbourhood weak;
};

__device__ Candidates load_candidates(TilePlace tile, const Scratch& scratch) {
  const int x = tile.column * tile_side;
  const int y = tile.band * tile_side + thread_column();
  const int facing_y = tile.band * tile_side + (takes_far_seams() ? tile_side : -1);
  const auto half_of_row = [&](int half, int row) -> Verdicts {
    const bool inside =
        static_cast<u32>(x + half * vector_bytes) < static_cast<u32>(scratch.image.width) &&
        static_cast<u32>(row) < static_cast<u32>(scratch.image.height);
    return inside ? (&scratch.verdicts_at(x, row))[half * tile_side] : 0;
  };
  const Verdicts own[] = {half_of_row(0, y), half_of_row(1, y)};
  const Verdicts facing[] = {half_of_row(0, facing_y), half_of_row(1, facing_y)};
  const Verdicts beside[] = {half_of_row(-1, y), half_of_row(2, y)};
  const Verdicts diagonal[] = {half_of_row(-1, facing_y), half_of_row(2, facing_y)};
  const auto kind = [&](u32 halves) {
    const auto inner = [halves](const Verdicts* two) {
      return __byte_perm(two[0], two[1], halves);
    };
    const auto outer = [halves](const Verdicts* two) {
      const u32 wrapped = __byte_perm(two[1], two[0], halves);
      return wrapped >> 31 | wrapped << 31;
    };
    return Neighbourhood{inner(own), inner(facing), outer(beside), outer(diagonal)};
  };
  return {kind(0x5410), kind(0x7632)};
}

__global__ void __launch_bounds__(linked_per_block* warp_size) link(Scratch scratch) {
  const TilePlace tile = tile_of_warp();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(tile.column, tile.band)) return;
  const int row = thread_column();
  const Candidates found = load_candidates(tile, scratch);
  const u32 candidates = found.strong.own_row | found.weak.own_row;
  const u32 seeds = found.strong.own_row | (touched_from_outside(found.strong) & candidates);
  const u32 edges = flood(seeds, candidates);
  const u32 weak = candidates & ~edges;
  const Ports ports = find_ports(found.weak, found.strong);

  LinkedTile& linked = scratch.linked[scratch.tiles.index(tile.column, tile.band)];
  linked.edges[row] = edges;
  linked.weak[row] = weak;
  Ports weak_ports;
#pragma unroll
  for (int i = 0; i < ports_per_lane; ++i) {
    if (ports.at[i].lies_in(weak)) weak_ports.at[i] = ports.at[i];
    linked.weak_ports[i][row] = weak_ports.at[i];
  }
  unite_ports(ports, group_leaders(weak_ports, weak), tile, scratch);
}

// A block's pixels, a bit each. The spare word keeps a tile's rows in different banks.
using BlockBits = u32[tile_side][painted_per_block + 1];

// Leaves the edges of this warp's tile in `bits`.
__device__ void settle_tile(TilePlace tile, const Scratch& scratch, BlockBits& bits) {
  const LinkedTile& linked = scratch.linked[scratch.tiles.index(tile.column, tile.band)];
  const int row = thread_column();
  const u32 edges = linked.edges[row];
  const u32 weak = linked.weak[row];
  Ports ports;
  for (int i = 0; i < ports_per_lane; ++i) ports.at[i] = linked.weak_ports[i][row];

  bits[row][thread_row()] = 0;
  __syncwarp();
#pragma unroll 1
  while (true) {
    Port port;
#pragma unroll
    for (Port& next : ports.at) {
      if (!port.exists()) {
        port = next;
        next = {};
      }
    }
    if (!port.exists()) break;
    if (scratch.forest.find(port.node(tile, scratch.tiles)) == anchor) {
      atomicOr(&bits[port.row()][thread_row()], port.pixel_bit());
    }
  }
  __syncwarp();
  bits[row][thread_row()] = edges | flood(bits[row][thread_row()], weak);
}

// Sixteen bits as 16 bytes of 0 or 255.
__device__ uint4 bits_to_bytes(u32 bits) {
  const auto word = [bits](int first) {
    return ((bits >> first & 0xf) * 0x00204081 & 0x01010101) * 0xff;
  };
  return {word(0), word(4), word(8), word(12)};
}

// Sixteen lanes write a row: a vector each from its first aligned byte, and its ends by bytes.
__device__ void paint_row(const u32* bits, u8* to, int length, bool ragged) {
  const auto from = [bits](u32 x) { return __funnelshift_r(bits[x / 32], bits[x / 32 + 1], x); };
  const int i = thread_column() % vector_bytes;
  if (!ragged) {
    reinterpret_cast<uint4*>(to)[i] = bits_to_bytes(reinterpret_cast<const u16*>(bits)[i]);
    return;
  }
  const int head = min(-misalignment(to) & (vector_bytes - 1), length);
  const int x = head + i * vector_bytes;
  if (x + vector_bytes <= length) reinterpret_cast<uint4&>(to[x]) = bits_to_bytes(from(x));

  const int tail = length - (length - head) % vector_bytes;
  if (i < head) to[i] = (from(i) & 1) * 255;
  if (tail + i < length) to[tail + i] = (from(tail + i) & 1) * 255;
}

__global__ void __launch_bounds__(painted_per_block* warp_size)
    paint(Plane<u8> edges, Scratch scratch) {
  __shared__ BlockBits bits;
  const TilePlace tile = tile_of_warp();
  wait_for_previous_kernel();
  if (scratch.tiles.contains(tile.column, tile.band)) settle_tile(tile, scratch, bits);
  __syncthreads();

  constexpr int block_pixels = painted_per_block * tile_side;
  const int left = block_column() * block_pixels;
  const int length = min(edges.width - left, block_pixels);
  const bool ragged = length < block_pixels || !has_aligned_rows(edges);
#pragma unroll
  for (int first = 0; first < tile_side; first += tile_side / 2) {
    const int row = first + thread_rank() / vector_bytes;
    const int y = tile.band * tile_side + row;
    if (y < edges.height) paint_row(bits[row], &edges(left, y), length, ragged);
  }
}

void run(const Job& job, const Context& context) {
  const auto scratch = context.scratch<Scratch>();
  context.launch("classify", job.thresholds.l2 ? classify<L2> : classify<L1>,
                 strip_grid(context, rows_per_warp, 2), job, scratch, rows_per_warp);
  context.launch("link", link, tile_per_warp_grid(context.image, linked_per_block), scratch);
  context.launch("paint", paint, tile_per_warp_grid(context.image, painted_per_block), job.edges,
                 scratch);
}

}  // namespace

Rung<Job> tuned() {
  return {
      {.summary = "Bit planes, flooded in tiles and joined by union-find: no return to the host.",
       .stages = {"classify", "link", "paint"},
       .blocks = stacked_warps(4, max_warps)},
      run,
      reserve<Scratch>};
}

}  // namespace kernelscope::detail::canny

#include "gpu/watershed/fragments.cuh"

#include "gpu/device/scan.cuh"

namespace kernelscope::detail::watershed {
namespace {

constexpr u32 is_number = 0x8000;

struct TileLinks {
  u16 links[tile_pixels];  // a pixel of the tile, or `is_number` and a fragment's
  // For each fragment, its peak or exit with the cell that it points to, and then its first pixel.
  u32 slots[most_fragments + 1];
};

// A lane owns a column of its warp's tile.
struct TileColumn {
  static constexpr int at_once = 4;  // rows, so that their loads are in flight together

  __device__ void link_pixels() {
    if ((rows >> thread_column() & 1U) != 0)
      prefetch(&squares(place.left, place.top + thread_column()));
    // A pixel outside the image reads as the nearest inside, but far lower.
    const int columns[] = {max(x - 1, 0), x, min(x + 1, squares.width - 1)};
    const int drops[] = {x > 0 ? 0 : Around::drop, 0, x + 1 < squares.width ? 0 : Around::drop};
    for (int first = 0; first < tile_side; first += at_once) {
      if ((foreground >> first & low_bits(at_once)) == 0) continue;
      u32 window[at_once + 2][3];
#pragma unroll
      for (int j = 0; j < at_once + 2; ++j) {
        const int y = place.top + first + j - 1;
        const int inside = repeat(y, squares.height);
#pragma unroll
        for (int i = 0; i < 3; ++i)
          window[j][i] = squares(columns[i], inside) * Around::scale - drops[i] -
                         (y == inside ? 0 : Around::drop);
      }
#pragma unroll
      for (int row = 0; row < at_once; ++row)
        link_pixel(first + row,
                   Around::from([&](int i, int j) { return window[row + j + 1][i + 1]; }));
    }
    ends &= foreground;
  }

  // What it leaves for a background pixel is never read.
  __device__ void link_pixel(int row, const Around& around) {
    const int cell = around.highest();
    const u32 column_to = thread_column() + Around::across(cell);
    const u32 row_to = row + Around::down(cell);
    const bool is_end = cell == Around::own || (column_to | row_to) >= tile_side;
    shared.links[row * tile_side + thread_column()] =
        static_cast<u16>(is_end ? cell : row_to * tile_side + column_to);
    const int more = around.saddle_passes() * static_cast<int>(foreground >> row & 1U);
    ends |= is_end ? 1U << row : 0;
    saddles |= more != 0 ? 1U << row : 0;
    passes += more;
  }

  __device__ void number_ends(u32 number) const {
    each_bit(ends, [&](int row) {
      const int pixel = row * tile_side + thread_column();
      shared.slots[++number] = shared.links[pixel] * tile_pixels + pixel;
      shared.links[pixel] = static_cast<u16>(is_number + number);
    });
    __syncwarp();
  }

  // In `numbers`, of a cell around a pixel of this tile.
  [[nodiscard]] __device__ u32 index_of(int column, int row, int cell) const {
    column += Around::across(cell);
    row += Around::down(cell);
    return (place.tile + (row >> 5) * state.across + (column >> 5)) * tile_pixels +
           (row & (tile_side - 1)) * tile_side + (column & (tile_side - 1));
  }

  __device__ void list_nodes(u32 first_node, double tolerance) const {
    for (u32 i = thread_column(); i < fragments; i += warp_size) {
      const int end = static_cast<int>(shared.slots[i + 1]);
      shared.slots[i + 1] = tile_pixels;
      const int column = end % tile_side;
      const int row = end % tile_pixels / tile_side;
      if (end / tile_pixels == Around::own) {
        state.groups.start_at(first_node + i, squares(place.left + column, place.top + row),
                              tolerance);
      }
      state.targets[first_node + i] =
          end / tile_pixels == Around::own ? anchor : index_of(column, row, end / tile_pixels);
    }
    __syncwarp();
  }

  __device__ void list_passes(Pass* to) const {
    each_bit(saddles, [&](int row) {
      const int y = place.top + row;
      Around::of(squares, x, y).each_pass<true>([&](int rank, int cell) {
        *to++ = {Pass::key_of(squares(x, y), x, y, rank),
                 index_of(thread_column(), row, Around::own), index_of(thread_column(), row, cell)};
      });
    });
  }

  // The rows leave their numbers in the links, which shortens the paths of those below.
  __device__ void climb() const {
    u32 above = is_number;
    for (int first = 0; first < tile_side; first += at_once) {
      if ((rows >> first & low_bits(at_once)) == 0) continue;
      const int start = first * tile_side + thread_column();
      u32 links[at_once];
#pragma unroll
      for (int i = 0; i < at_once; ++i)
        links[i] =
            (foreground >> (first + i) & 1U) != 0 ? shared.links[start + i * tile_side] : is_number;
      while ((links[0] & links[1] & links[2] & links[3]) < is_number) {
#pragma unroll
        for (u32& link : links) link = link < is_number ? shared.links[link] : link;
      }
      __syncwarp();
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        const int pixel = start + i * tile_side;
        const u32 number = links[i] - is_number;
        shared.links[pixel] = static_cast<u16>(links[i]);
        state.numbers[place.tile * tile_pixels + pixel] = static_cast<u16>(number);
        if (links[i] != above && number != 0) atomicMin(&shared.slots[number], pixel);
        above = links[i];
      }
      __syncwarp();
    }
  }

  __device__ void mark_firsts(u32 first_node) const {
    for (u32 i = thread_column(); i < fragments; i += warp_size) {
      const int pixel = static_cast<int>(shared.slots[i + 1]);
      const u32 spot =
          state.spot_of(place.image, place.left + pixel % tile_side, place.top + pixel / tile_side);
      state.groups.firsts[first_node + i] = spot;
      atomicOr(&state.marks_at(spot), 1U << pixel % tile_side);
    }
  }

  const Fragments& state;
  TileLinks& shared;
  Fragments::Place place;
  Plane<const u32> squares;
  int x;
  u32 foreground;     // a bit for each row
  u32 rows;           // the same for the whole tile
  u32 fragments = 0;  // of the tile
  u32 ends = 0;       // the rows of its peaks and exits
  u32 saddles = 0;
  u32 passes = 0;
};

__global__ void __launch_bounds__(threads_in(most_warps), resident_threads / 512)
    find_basins(Job job, Fragments state) {
  const Fragments::Place place = state.own_place();
  const int x = place.left + thread_column();
  const int height = job.labels.height - place.top;
  wait_for_previous_kernel();
  if (height <= 0) return;
  const u32 background =
      state.distances.holder.bits.words[place.tile * tile_side + thread_column()];
  const u32 foreground = x < job.labels.width ? ~background & low_bits(height) : 0;
  if (thread_column() < height)
    state.marks_at(state.spot_of(place.image, place.left, place.top + thread_column())) = 0;
  TileColumn column{state,
                    dynamic_shared<TileLinks>()[thread_row()],
                    place,
                    job.labels.image(place.image),
                    x,
                    foreground,
                    warp_or(foreground)};
  column.link_pixels();

  // The counts of fragments and of passes go through one scan.
  const u32 own = column.passes << 16 | __popc(column.ends);
  const u32 so_far = warp_running_sum(own);
  column.fragments = __shfl_sync(all_lanes, so_far, warp_size - 1) & 0xffff;
  u64 firsts = 0;
  if (thread_column() == warp_size - 1) {
    if (column.rows != 0)
      firsts = atomicAdd(state.counts, u64{so_far >> 16} << 32 | column.fragments);
    state.tiles[place.tile] = {static_cast<u32>(firsts), column.fragments, column.rows};
  }
  column.number_ends((so_far - own) & 0xffff);
  firsts = __shfl_sync(all_lanes, firsts, warp_size - 1);
  column.list_nodes(static_cast<u32>(firsts), job.tolerance);
  column.list_passes(state.passes + (firsts >> 32) + ((so_far - own) >> 16));
  column.climb();
  column.mark_firsts(static_cast<u32>(firsts));
}

// Now that every tile has its nodes, pixels give way to them.
__global__ void stitch(Fragments state) {
  const auto node_at = [&](u32 index) {
    return state.tiles[index / tile_pixels].first_node + state.numbers[index] - 1;
  };
  wait_and_admit_next_kernel();
  const u32 nodes = state.node_count();
  const u32 passes = state.pass_count();
  if (const u32 word = grid_column(); word < sizeof(Fragments::Rounds) / sizeof(u32))
    reinterpret_cast<u32*>(state.rounds)[word] = 0;
  for (u64 i = grid_column(); i < u64{passes} + nodes; i += gridDim.x * blockDim.x) {
    if (i < passes) {
      Pass& pass = state.passes[i];
      pass = {pass.key, node_at(pass.a), node_at(pass.b)};
    } else if (const u32 target = state.targets[i - passes]; target != anchor) {
      state.groups.forest.parents[i - passes] = node_at(target);
    }
  }
}

}  // namespace

void Fragments::find(const Job& job, const Context& context) const {
  distances.run(job.mask, job.labels, context);
  context.launch("basins", find_basins, tile_grid(context, sizeof(TileLinks)), job, *this);
  context.launch("stitch", stitch, list_grid(context, 256), *this);
}

}  // namespace kernelscope::detail::watershed

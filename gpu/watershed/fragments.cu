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
  // Four rows at a time, so that their loads are in flight together.
  __device__ void link_pixels() {
    constexpr int at_once = 4;
    for (int first = 0; first < tile_side; first += at_once) {
      if ((rows >> first & low_bits(at_once)) == 0) continue;
      const bool is_wanted = (foreground >> first & low_bits(at_once)) != 0;
      u32 window[at_once + 2][3];
#pragma unroll
      for (int i = 0; i < at_once + 2; ++i) {
        const int y = place.top + first + i - 1;
#pragma unroll
        for (int j = 0; j < 3; ++j)
          window[i][j] = is_wanted && squares.contains(x + j - 1, y) ? squares(x + j - 1, y) : 0;
      }
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        Around around{};
#pragma unroll
        for (int cell = 0; cell < 9; ++cell) around.cells[cell] = window[i + cell / 3][cell % 3];
        link_pixel(first + i, around);
      }
    }
    __syncwarp();
  }

  __device__ void link_pixel(int row, const Around& around) {
    const bool is_foreground = around.cells[Around::own] != 0;
    const int cell = around.highest();
    const u32 column_to = thread_column() + Around::across(cell);
    const u32 row_to = row + Around::down(cell);
    const bool is_end = is_foreground && (cell == Around::own || (column_to | row_to) >= tile_side);
    const u32 ends = lanes_where(is_end);
    const int pixel = row * tile_side + thread_column();
    u32 link = is_foreground ? row_to * tile_side + column_to : is_number;
    if (is_end) {
      const u32 number = fragments + __popc(ends & low_bits(thread_column())) + 1;
      shared.slots[number] = cell * tile_pixels + pixel;
      link = is_number + number;
    }
    shared.links[pixel] = static_cast<u16>(link);
    fragments += __popc(ends);
    const int more = is_foreground ? around.saddle_passes() : 0;
    passes += more;
    if (more != 0) saddles |= 1U << row;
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
      Around::of(squares, x, place.top + row)
          .each_pass<true>(x, place.top + row, [&](u64 key, int cell) {
            *to++ = {key, index_of(thread_column(), row, Around::own),
                     index_of(thread_column(), row, cell)};
          });
    });
  }

  // Each row leaves its numbers in the links, which shortens the paths of those below.
  __device__ void climb() const {
    u32 above = is_number;
    each_bit(rows, [&](int row) {
      const int pixel = row * tile_side + thread_column();
      u32 link = shared.links[pixel];
      while (link < is_number) link = shared.links[link];
      __syncwarp();
      shared.links[pixel] = static_cast<u16>(link);
      __syncwarp();
      state.numbers[place.tile * tile_pixels + pixel] = static_cast<u16>(link - is_number);
      if (link != above && link != is_number) atomicMin(&shared.slots[link - is_number], pixel);
      above = link;
    });
    __syncwarp();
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
  u32 fragments = 0;  // likewise
  u32 saddles = 0;
  u32 passes = 0;
};

__global__ void __launch_bounds__(threads_in(most_warps)) find_basins(Job job, Fragments state) {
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

  const u32 passes_so_far = warp_running_sum(column.passes);
  u64 firsts = 0;
  if (thread_column() == warp_size - 1) {
    if (column.rows != 0)
      firsts = atomicAdd(state.counts, u64{passes_so_far} << 32 | column.fragments);
    state.tiles[place.tile] = {static_cast<u32>(firsts), column.fragments, column.rows};
  }
  firsts = __shfl_sync(all_lanes, firsts, warp_size - 1);
  column.list_nodes(static_cast<u32>(firsts), job.tolerance);
  column.list_passes(state.passes + (firsts >> 32) + passes_so_far - column.passes);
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

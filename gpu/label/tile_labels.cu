// Counting the roots before each word numbers them 1..N. Each run then looks up its root's number,
// and each label is written once.
#include "gpu/label/tile_labels.cuh"

#include "gpu/device/scan.cuh"

namespace kernelscope::detail::label {
namespace {

constexpr int max_rank_warps = 32;

// A block takes a row of tiles, a lane a row of pixels, and a warp a stretch of its tiles.
__global__ void __launch_bounds__(threads_in(max_rank_warps)) rank(Job job, TileLabels scratch) {
  __shared__ u32 stretch_counts[max_rank_warps][tile_side];
  const u32 tile_row = block_column();
  const int row = thread_column();
  const int stretch = divide_up(scratch.tiles.columns, block_height());
  const int first = thread_row() * stretch;
  const int end = min(first + stretch, scratch.tiles.columns);
  const auto word_at = [&](int column) {
    return word_of(tile_row * scratch.tiles.columns + column, row);
  };
  wait_for_previous_kernel();

  u32 count = 0;
  for (int column = first; column < end; ++column) count += __popc(scratch.roots[word_at(column)]);
  stretch_counts[thread_row()][row] = count;
  __syncthreads();

  u32 in_row = 0;
  u32 before = 0;
#pragma unroll 8
  for (int warp = 0; warp < block_height(); ++warp) {
    if (warp == thread_row()) before = in_row;
    in_row += stretch_counts[warp][row];
  }
  const u32 through_row = warp_running_sum(in_row);
  before += through_row - in_row;
  for (int column = first; column < end; ++column) {
    scratch.roots_before_word[word_at(column)] = before;
    before += __popc(scratch.roots[word_at(column)]);
  }
  if (thread_rank() == tile_side - 1) scratch.roots_before_tile_row[tile_row] = through_row;

  if (!is_last_block(scratch.arrivals)) return;
  const u32 total = block_exclusive_scan(scratch.roots_before_tile_row, scratch.tiles.rows);
  if (thread_rank() == 0) *job.summary = {total, threshold_of(job)};
}

// One row of a tile. Its size is odd, so that rows fall in different banks.
template <int most_runs>
struct RowLabels {
  u32 pixels;
  u32 starts;
  u32 of_run[most_runs + 1];
};

// Every step waits for the L2 cache, so it is taken for four runs at once.
template <int most_runs>
__device__ void number_runs(u32 tile, int row, int runs, const TileLabels& scratch, u32* numbers) {
  constexpr int batch = 4;
  for (int first = 0; first < runs; first += batch) {
    u32 nodes[batch];
    for (int i = 0; i < batch; ++i) {
      nodes[i] = scratch.forest.parents[node_of<most_runs>(tile, row, min(first + i, runs - 1))];
    }
    for (u32& node : nodes) node = scratch.forest.parents[node];
    scratch.forest.read_roots(nodes);
    for (u32& node : nodes) node = number_of<most_runs>(node, scratch);
    for (int i = 0; i < batch; ++i) numbers[first + i] = nodes[i];
  }
}

template <int most_runs>
__global__ void __launch_bounds__(threads_in(max_warps))
    write(Plane<u32> labels, TileLabels scratch, const u32* id_starts) {
  const TilePlace place = scratch.tiles.of_warp<false>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const u32 tile = scratch.tiles.index(place);
  auto* const tile_rows = dynamic_shared<RowLabels<most_runs>>() + thread_row() * tile_side;

  // A lane first takes a row, and then a column.
  const int i = thread_column();
  RowLabels<most_runs>& own = tile_rows[i];
  const u32 pixels = scratch.pixels[word_of(tile, i)];
  const u32 starts = most_runs == max_id_runs ? id_starts[word_of(tile, i)] : run_starts(pixels);
  own.pixels = pixels;
  own.starts = starts;
  number_runs<most_runs>(tile, i, __popc(starts), scratch, own.of_run);
  __syncwarp();

  const int x = place.column * tile_side + i;
  const int rows = x < labels.width ? labels.height - place.row * tile_side : 0;
  auto* to = reinterpret_cast<u8*>(&labels(x, place.row * tile_side));
#pragma unroll 8
  for (int row = 0; row < tile_side; ++row, to += labels.pitch) {
    const RowLabels<most_runs>& from = tile_rows[row];
    const u32 label = (from.pixels >> i & 1) != 0 ? from.of_run[last_started(from.starts, i)] : 0;
    if (row < rows) *reinterpret_cast<u32*>(to) = label;
  }
}

void rank_roots(const Job& job, const TileLabels& scratch, const Context& context) {
  // The last block scans all the rows of tiles, so it needs threads even where the images are
  // narrow.
  const int warps = std::clamp(scratch.tiles.columns, 8, max_rank_warps);
  const Grid rows{.blocks = dim3(scratch.tiles.rows), .threads = dim3(warp_size, warps)};
  context.launch("rank", rank, starting_early(rows), job, scratch);
}

template <int most_runs>
void launch_write(const Job& job, const TileLabels& scratch, const Grid& tiles,
                  const Context& context, const u32* id_starts) {
  const std::size_t bytes = sizeof(RowLabels<most_runs>) * tile_side * tiles.threads.y;
  context.launch("write", write<most_runs>, moving(with_shared(tiles, bytes), sizeof(u32)),
                 job.labels, scratch, id_starts);
}

}  // namespace

void write_labels(const Job& job, const TileLabels& scratch, const Grid& tiles,
                  const Context& context, const u32* id_starts) {
  rank_roots(job, scratch, context);
  if (id_starts == nullptr) return launch_write<max_runs>(job, scratch, tiles, context, nullptr);
  // Twice the runs must fit the same shared memory.
  constexpr u32 most_warps = max_warps / 2;
  launch_write<max_id_runs>(
      job, scratch, tiles.threads.y <= most_warps ? tiles : tile_per_warp_grid(context, most_warps),
      context, id_starts);
}

}  // namespace kernelscope::detail::label

// Counting the roots before each word numbers them 1..N. Each run then looks up its root's number,
// and each label is written once.
#include "gpu/label/run_roots.cuh"

#include "gpu/runtime/scan.cuh"

namespace kernelscope::detail::label {
namespace {

constexpr int max_rank_warps = 32;

// A block a band: a lane takes a row, and a warp a stretch of its tiles.
__global__ void __launch_bounds__(threads_in(max_rank_warps)) rank(Job job, RunRoots scratch) {
  __shared__ u32 stretch_counts[max_rank_warps][tile_side];
  const u32 band = block_column();  // of the whole batch
  const int row = thread_column();
  const int stretch = divide_up(scratch.tiles.columns, block_height());
  const int first = thread_row() * stretch;
  const int end = min(first + stretch, scratch.tiles.columns);
  const auto word_at = [&](int column) {
    return word_of(band * scratch.tiles.columns + column, row);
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
  if (thread_rank() == tile_side - 1) scratch.roots_before_band[band] = through_row;

  if (!is_last_block(scratch.arrivals)) return;
  const int images = scratch.tiles.images;
  const u32 total = block_exclusive_scan(scratch.roots_before_band, scratch.tiles.bands * images);
  for (int image = thread_rank(); image < images; image += block_threads()) {
    const u32 through = image + 1 < images ? roots_before_image(image + 1, scratch) : total;
    job.summary[image] = {through - roots_before_image(image, scratch), threshold_of(job, image)};
  }
}

// For each row of a tile, its pixels and then the label of each of its runs.
struct RunLabels {
  u32 at[tile_side][max_runs + 1];
};

// Every step waits for the L2 cache, so it is taken for four runs at once.
__device__ void number_runs(u32 tile, int row, int runs, u32 before, const RunRoots& scratch,
                            u32* numbers) {
  constexpr int batch = 4;
  for (int first = 0; first < runs; first += batch) {
    u32 nodes[batch];
    for (int i = 0; i < batch; ++i) {
      nodes[i] = scratch.forest.parents[node_of(tile, row, min(first + i, runs - 1))];
    }
    for (u32& node : nodes) node = scratch.forest.parents[node];
    scratch.forest.read_roots(nodes);
    for (u32& node : nodes) node = number_of(node, scratch) - before;
    for (int i = 0; i < batch; ++i) numbers[first + i] = nodes[i];
  }
}

template <bool batched>
__global__ void __launch_bounds__(threads_in(max_warps))
    write(Plane<u32> labels, RunRoots scratch) {
  const TilePlace place = scratch.tiles.of_warp<batched>();
  wait_for_previous_kernel();
  if (!scratch.tiles.contains(place)) return;
  const auto [column, band, image] = place;
  const u32 tile = scratch.tiles.index(place);
  RunLabels& run_labels = dynamic_shared<RunLabels>()[thread_row()];

  // A lane first takes a row, and then a column.
  const int i = thread_column();
  const u32 own_bits = run_labels.at[i][0] = scratch.pixels[word_of(tile, i)];
  number_runs(tile, i, __popc(run_starts(own_bits)), roots_before_image(image, scratch), scratch,
              &run_labels.at[i][1]);
  __syncwarp();

  const int x = column * tile_side + i;
  const int rows = x < labels.width ? labels.height - band * tile_side : 0;
  auto* to = reinterpret_cast<u8*>(&labels.image(image)(x, band * tile_side));
#pragma unroll 8
  for (int row = 0; row < tile_side; ++row, to += labels.pitch) {
    const u32 bits = run_labels.at[row][0];
    const u32 label = (bits >> i & 1) != 0 ? run_labels.at[row][1 + run_at(bits, i)] : 0;
    if (row < rows) *reinterpret_cast<u32*>(to) = label;
  }
}

}  // namespace

void rank_roots(const Job& job, const RunRoots& scratch, const Context& context) {
  // The last block scans all the bands, so it needs threads even where the images are narrow.
  const int warps = std::clamp(scratch.tiles.columns, 8, max_rank_warps);
  const Grid bands{.blocks = dim3(scratch.tiles.bands * scratch.tiles.images),
                   .threads = dim3(warp_size, warps)};
  context.launch("rank", rank, starting_early(bands), job, scratch);
}

void write_labels(const Job& job, const RunRoots& scratch, const Grid& tiles,
                  const Context& context) {
  const std::size_t warps = tiles.threads.y;
  rank_roots(job, scratch, context);
  context.launch("write", context.images > 1 ? write<true> : write<false>,
                 moving(with_shared(tiles, warps * sizeof(RunLabels)), sizeof(u32)), job.labels,
                 scratch);
}

}  // namespace kernelscope::detail::label

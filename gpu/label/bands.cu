// The kernels that label an image in bands.
#include "gpu/label/bands.cuh"

namespace kernelscope::detail::label {
namespace {

constexpr int bands_per_multiprocessor = 2;
constexpr int least_band_words = 256;  // below this, seams cost more than the blocks gain
constexpr int runs_per_word = 9;       // that shared memory holds: noise has 8
constexpr int plant_warps = 16;        // unless its words need more: each adds to every barrier
constexpr int threads_per_seam_word = 8;
constexpr int seam_threads = 128;

// Reading a sector that was written only in part waits for memory to fill in the rest.
template <class T>
__device__ u32 whole_sectors(u32 count) {
  constexpr u32 each = 32 / sizeof(T);
  return (count + each - 1) / each * each;
}

__global__ void __launch_bounds__(RunBlocks::max_threads)
    init_band(Job job, Bands bands, RunBlocks blocks) {
  RunBlock band(blocks);
  BlockRuns& runs = band.runs;
  Bands::Counts& counts = bands.counts[band.image * gridDim.y + blockIdx.y];
  u32* const merged = bands.merged + band.words_before;
  const u32 first_node = band.words_before * max_runs;
  wait_and_admit_next_kernel();
  if (thread_rank() < 2) prefetch(thread_rank() == 0 ? &counts.roots : merged);
  band.load_bytes(job.gray, threshold_of(job, band.image), job.params.invert);
  runs.count();
  band.with_values([&](u32* parents, u32* spare, u32 /*room*/) {
    runs.join(parents, spare, job.params.connectivity == 8);
    const u32 parts = runs.number_roots(parents, spare);
    const auto each_below = [](u32 count, auto visit) {
#pragma unroll 1
      for (u32 i = thread_rank(); i < count; i += block_threads()) visit(i);
    };
    each_below(runs.word_count, [&](u32 i) { bands.words[band.words_before + i] = runs.words[i]; });
    each_below(whole_sectors<u32>(parts),
               [&](u32 part) { bands.forest.parents[first_node + part] = first_node + part; });
    each_below(min(whole_sectors<u32>(divide_up(parts, 32)), runs.word_count),
               [&](u32 i) { merged[i] = 0; });
    each_below(whole_sectors<u16>(runs.run_count), [&](u32 run) {
      bands.parts[first_node + run] = spare[parents[min(run, runs.run_count - 1)]];
    });
    if (thread_rank() == 0) counts = {runs.run_count, parts, parts};
  });
}

// While parts are still being merged, their count is at least that of the rows. The ids are
// right for a batch's first image.
__device__ void empty_rows(const Rows& table, const Bands& bands, u32 band_count, u32 thread,
                           u32 threads) {
  u32 roots = 0;
#pragma unroll 4
  for (u32 band = lane(); band < band_count; band += warp_size) {
    roots += Forest{&bands.counts[band].roots}.parent_of(0);
  }
  const u32 rows = min(lanes_sum(all_lanes, roots), table.capacity);
  for (u32 row = thread; row < rows; row += threads) table.boxes[row] = {row + 1, INT_MAX, INT_MAX};
}

// A few threads share each word of a band's first row, and take its contacts in turn. With a table,
// each band has one more block, which empties rows.
__global__ void __launch_bounds__(seam_threads)
    join_bands(Bands bands, RunBlocks blocks, bool diagonals, Rows table) {
  const u32 image = blockIdx.x;
  const u32 band = blockIdx.y;
  const u32 thread = blockIdx.z * seam_threads + threadIdx.x;
  const u32 column = thread / threads_per_seam_word;
  const u32 image_words = image * blocks.size.height * static_cast<u32>(blocks.columns);
  const u32 band_words = image_words + band * blocks.words;
  wait_and_admit_next_kernel();
  if (table.boxes != nullptr && blockIdx.z == gridDim.z - 1) {
    const u32 count = gridDim.x * gridDim.y;
    return empty_rows(table, bands, count, (image * gridDim.y + band) * seam_threads + threadIdx.x,
                      count * seam_threads);
  }
  if (band == 0 || column >= blocks.columns) return;

  const RunWord own = bands.words[band_words + column];
  const RunWord above = bands.words[band_words - blocks.columns + column];
  const u32 own_nodes = band_words * max_runs;
  const u32 nodes_above = (band_words - blocks.words) * max_runs;
  u32 last_pair = anchor;
  u32 pending = own.contacts_with(above, diagonals);
  for (u32 skip = thread % threads_per_seam_word;; skip = threads_per_seam_word) {
    for (u32 i = 0; i < skip; ++i) pending &= pending - 1;
    if (pending == 0) break;
    const int x = lowest_bit(pending);
    const u32 part_below = bands.parts[own_nodes + own.run_at(x)];
    const u32 part_above = bands.parts[nodes_above + above.run_at(x)];
    // Two large parts may touch all along the seam, and one lane's word for it is enough.
    const u32 pair = part_below << 16 | part_above;
    if (lowest_bit(__match_any_sync(__activemask(), pair)) != lane() || pair == last_pair) continue;
    last_pair = pair;
    const u32 linked = bands.forest.splice(own_nodes + part_below, nodes_above + part_above);
    if (linked == anchor) continue;
    const u32 its_band = (linked / max_runs - image_words) / blocks.words;
    const u32 its_words = image_words + its_band * blocks.words;
    const u32 part = linked - its_words * max_runs;
    atomicOr(&bands.merged[its_words + part / 32], 1U << part % 32);
    atomicSub(&bands.counts[image * gridDim.y + its_band].roots, 1);
  }
}

__global__ void __launch_bounds__(RunBlocks::max_threads)
    write_band(Job job, Bands bands, RunBlocks blocks) {
  const JoinedBand band(bands, blocks);
  band.with_values([&](u32* of_run, u32* of_part, u32 /*room*/) {
    band.load_parts(of_run);
    wait_for_previous_kernel();
    const u32 count =
        band.label_parts(0, band.part_count, [&](u32 part, u32 label) { of_part[part] = label; });
    if (blockIdx.y == 0 && thread_rank() == 0) {
      job.summary[band.image] = {count, threshold_of(job, band.image)};
    }
    __syncthreads();
    band.runs.each_run([&](u32 run) { of_run[run] = of_part[of_run[run]]; });
    __syncthreads();
    band.write(of_run, job.labels);
  });
}

}  // namespace

RunBlocks Bands::blocks(const Context& context) const {
  const Size size = context.image;
  const int columns = divide_up(size.width, bit_word_pixels);
  const int wanted =
      std::max(bands_per_multiprocessor * context.multiprocessors / context.images, 1);
  const int rows = std::min({std::max({divide_up(size.height, std::min(wanted, int{max_bands})),
                                       divide_up(least_band_words, columns), int{min_rows}}),
                             RunBlocks::max_words / columns, size.height});
  Context within = context;
  within.shared_bytes -= max_bands * sizeof(u32);
  return {within, rows, rows, runs_per_word, spill};
}

void Bands::find_parts(const Job& job, const RunBlocks& blocks, const Context& context,
                       Rows table) const {
  choose_threshold(job, otsu, context);
  Grid grid = blocks.grid();
  grid.threads.y = std::min<int>(
      grid.threads.y, std::max(plant_warps, divide_up(blocks.words, words_per_thread * warp_size)));
  context.launch("init", init_band, moving(grid, 1), job, *this, blocks);
  const int across = divide_up(blocks.columns * threads_per_seam_word, seam_threads);
  const Grid seams{.blocks = dim3(grid.blocks.x, grid.blocks.y, across + (table.boxes ? 1 : 0)),
                   .threads = dim3(seam_threads)};
  context.launch("join", join_bands, starting_early(seams), *this, blocks,
                 job.params.connectivity == 8, table);
}

void Bands::write_labels(const Job& job, const RunBlocks& blocks, const Context& context) const {
  context.launch("write", write_band, moving(JoinedBand::grid(blocks, context), sizeof(u32)), job,
                 *this, blocks);
}

}  // namespace kernelscope::detail::label

#include "gpu/components/first_pixels.cuh"

#include "gpu/device/scan.cuh"

namespace kernelscope::detail::components {
namespace {

constexpr int rows_a_block = 4;

// A warp a word.
__global__ void mark_roots(FirstPixels marks, const u32* firsts, int width) {
  const int x = grid_column();
  const int y = grid_row();
  if (y >= marks.height) return;
  const u32 index = static_cast<u32>(y) * width + x;
  const u32 bits = lanes_where(x < width && firsts[index] == index);
  if (lane() == 0) marks.word_at(x, y).bits = bits;
}

// A warp a row, and four words a lane.
__global__ void count_roots(FirstPixels marks, u32 rows) {
  constexpr int at_once = 4;
  wait_and_admit_next_kernel();
  const u32 row = blockIdx.x * rows_a_block + threadIdx.y;
  if (row >= rows) return;
  FirstPixels::Word* const words = &marks.word_at(0, row);
  u32 count = 0;
  for (int start = 0; start < marks.words_per_row; start += at_once * warp_size) {
    const int first = start + at_once * lane();
    u32 before[at_once + 1] = {};
#pragma unroll
    for (int i = 0; i < at_once; ++i)
      before[i + 1] =
          before[i] + (first + i < marks.words_per_row ? __popc(words[first + i].bits) : 0);
    const u32 through = count + warp_running_sum(before[at_once]);
#pragma unroll
    for (int i = 0; i < at_once; ++i) {
      if (before[i + 1] != before[i])
        words[first + i].to_the_left = through - before[at_once] + before[i];
    }
    count = __shfl_sync(all_lanes, through, warp_size - 1);
  }
  if (lane() == 0) marks.above[row] = count;
}

// A block an image.
__global__ void __launch_bounds__(1024) sum_rows(FirstPixels marks, u32* counts) {
  wait_for_previous_kernel();
  const u32 count = block_exclusive_scan(marks.above + blockIdx.x * marks.height, marks.height);
  if (thread_rank() == 0) counts[blockIdx.x] = count;
}

__global__ void write_labels(FirstPixels marks, const u32* firsts, Plane<u32> labels) {
  const int x = grid_column();
  const int y = grid_row();
  if (!labels.contains(x, y)) return;
  const u32 first = firsts[static_cast<u32>(y) * labels.width + x];
  labels(x, y) = first == anchor ? 0
                                 : marks.number_of(static_cast<int>(first % labels.width),
                                                   first / labels.width);
}

}  // namespace

void FirstPixels::count(u32* counts, const Context& context) const {
  const u32 rows = height * context.images;
  context.launch("count roots", count_roots,
                 starting_early({.blocks = (rows - 1) / rows_a_block + 1,
                                 .threads = {warp_size, rows_a_block}}),
                 *this, rows);
  const int threads = std::min(divide_up(height, warp_size) * warp_size, 1024);
  context.launch("sum rows", sum_rows,
                 starting_early(linear_grid(std::size_t{1} * context.images * threads, threads)),
                 *this, counts);
}

void FirstPixels::number(const u32* firsts, Plane<u32> labels, u32* objects,
                         const Context& context) const {
  context.launch("mark roots", mark_roots,
                 tile_grid(context.image, {warp_size, rows_a_block}, {warp_size, rows_a_block}),
                 *this, firsts, labels.width);
  count(objects, context);
  context.launch("write", write_labels, context.grid(), *this, firsts, labels);
}

}  // namespace kernelscope::detail::components

// Threshold, with a running sum along each row.
//
// Sliding along a row would leave a warp's lanes in different rows, with loads that do not
// coalesce. A block scans the row of column sums instead, and a window is then the difference of
// two running sums. No cost grows with the size any more, but two planes go through memory.
#include "gpu/device/scan.cuh"
#include "gpu/threshold/two_passes.cuh"

namespace kernelscope::detail::threshold {
namespace {

constexpr int scanning_threads = 256;

struct Scratch {
  explicit Scratch(Arena& arena) : columns(arena), through(arena.take_plane<u32>()) {}

  ColumnSums columns;
  Plane<u32> through;  // the sum of a row's columns up to and with this one, which may wrap
};

__global__ void scan_rows(Plane<const u16> columns, Plane<u32> through) {
  const int y = block_row();
  if (y >= columns.height) return;
  u32 total = 0;
  for (int first = 0; first < columns.width; first += scanning_threads) {
    const int x = first + thread_column();
    const u32 own = x < columns.width ? columns(x, y) : 0;
    const BlockSum sum = block_sum(own);
    if (x < columns.width) through(x, y) = total + sum.before + own;
    total += sum.total;
    __syncthreads();
  }
}

struct BySubtraction {
  __device__ int operator()(int x, int y, int radius) const {
    const int last = columns.width - 1;
    u32 sum = through(min(x + radius, last), y);
    // Past a side, the window repeats that side's column.
    sum += x > radius ? -through(x - radius - 1, y) : (radius - x) * columns(0, y);
    if (x + radius > last) sum += (x + radius - last) * columns(last, y);
    return static_cast<int>(sum);
  }

  Plane<const u16> columns;
  Plane<const u32> through;
};

void run(const Job& job, const Context& context) {
  const auto [columns, through] = context.scratch<Scratch>();
  if (job.radius > 0) {
    columns.fill_by_sliding(job, context);
    context.launch("scan rows", scan_rows,
                   tile_grid(context.image, {scanning_threads, 1}, {context.image.width, 1}),
                   columns.sums, through);
  }
  find_level_and_cut(job, context, columns.otsu, BySubtraction{columns.sums, through});
}

}  // namespace

Rung row_scan() {
  return {
      {.summary = "A running sum along each row makes a window of any size one subtraction.",
       .stages = {"histogram", "otsu", "li", "sum columns", "scan rows", "cut"},
       .blocks = {.preferred = {32, 8}},
       .drawback = "Only an adaptive window gains, and a small one does not repay a third pass."},
      run,
      reserve<Scratch>};
}

}  // namespace kernelscope::detail::threshold

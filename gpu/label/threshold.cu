// Otsu's threshold on the GPU: a histogram, then the choice.
#include "gpu/label/threshold.cuh"

#include "gpu/label/otsu.hpp"
#include "gpu/runtime/vectors.cuh"

namespace kernelscope::detail::label {
namespace {

constexpr int levels = 256;
constexpr BlockShape histogram_block{warp_size, levels / warp_size};
constexpr int rows_per_thread = 4;

__global__ void count_levels(Plane<const u8> gray, u32* histogram) {
  __shared__ u32 counts[levels];
  counts[thread_rank()] = 0;
  __syncthreads();
  wait_for_previous_kernel();

  const int x = grid_column() * vector_bytes;
  const int top = grid_row() * rows_per_thread;
  const int columns = gray.width - x;
  Vector rows[rows_per_thread];
#pragma unroll
  for (int j = 0; j < rows_per_thread; ++j) {
    if (gray.contains(x, top + j)) rows[j] = load_vectors<1>(&gray(x, top + j), columns);
  }
#pragma unroll
  for (int j = 0; j < rows_per_thread; ++j) {
    if (top + j >= gray.height) break;
#pragma unroll
    for (int i = 0; i < vector_bytes; ++i) {
      if (i < columns) atomicAdd(&counts[rows[j].words[i / 4] >> (8 * (i % 4)) & 0xff], 1);
    }
  }
  __syncthreads();
  if (counts[thread_rank()] != 0) atomicAdd(&histogram[thread_rank()], counts[thread_rank()]);
}

// Rounding decides ties, so one thread must do the sums in the reference's order.
__global__ void choose_threshold(u32* histogram, LabelSummary* summary) {
  __shared__ u32 counts[levels];
  wait_for_previous_kernel();
  counts[thread_rank()] = histogram[thread_rank()];
  histogram[thread_rank()] = 0;
  __syncthreads();
  if (thread_rank() == 0) summary->threshold = otsu_threshold(counts);
}

}  // namespace

void Otsu::run(const Job& job, const Context& context) const {
  if (!job.params.otsu) return;
  const Size tile{histogram_block.width * vector_bytes, histogram_block.height * rows_per_thread};
  context.launch("histogram", count_levels,
                 starting_early(tile_grid(context.image, histogram_block, tile)), job.gray,
                 histogram);
  context.launch("otsu", choose_threshold, starting_early(linear_grid(levels, levels)), histogram,
                 job.summary);
}

}  // namespace kernelscope::detail::label

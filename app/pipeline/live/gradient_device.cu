// An inspection on the GPU. It is never timed.
#include "app/pipeline/live/gradient.hpp"
#include "gpu/runtime/check.hpp"

namespace kernelscope::live {
namespace {

constexpr int threads = 256;
constexpr int rows_per_block = 16;

// Blocks go down the image in x, the one dimension of a grid that has room for any height.
__global__ void inspect(Inspection inspection, u32* counts) {
  __shared__ u32 block_counts[histogram_bins];
  for (unsigned bin = threadIdx.x; bin < histogram_bins; bin += threads) block_counts[bin] = 0;
  __syncthreads();

  const int top = static_cast<int>(blockIdx.x) * rows_per_block;
  const int bottom = min(top + rows_per_block, inspection.gray.height);
  const int stride = static_cast<int>(gridDim.y) * threads;
  for (int x = static_cast<int>(blockIdx.y * threads + threadIdx.x); x < inspection.gray.width;
       x += stride) {
    for (int y = top; y < bottom; ++y) {
      if (const int bin = inspection.visit(x, y); bin >= 0) atomicAdd(&block_counts[bin], 1U);
    }
  }
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < histogram_bins; bin += threads) {
    if (block_counts[bin] != 0) atomicAdd(&counts[bin], block_counts[bin]);
  }
}

}  // namespace

void inspect_on_device(const Inspection& inspection, u32* counts, Stream stream) {
  detail::check(cudaMemsetAsync(counts, 0, histogram_bins * sizeof(u32), stream),
                "clearing the histogram");
  const int columns = detail::divide_up(inspection.gray.width, threads);
  const dim3 blocks(detail::divide_up(inspection.gray.height, rows_per_block),
                    columns < 1024 ? columns : 1024);
  inspect<<<blocks, threads, 0, stream>>>(inspection, counts);
  detail::check(cudaGetLastError(), "launching the histogram");
}

}  // namespace kernelscope::live

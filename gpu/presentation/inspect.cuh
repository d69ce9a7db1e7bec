// Runs an Inspector's look at each pixel, in either memory. It is never timed.
#pragma once

#include <algorithm>
#include <array>
#include <mutex>

#include "gpu/presentation/presentation.hpp"
#include "gpu/runtime/call.hpp"
#include "gpu/runtime/check.hpp"
#include "gpu/runtime/team.hpp"

namespace kernelscope::detail {

constexpr int inspecting_threads = 256;
constexpr int inspected_rows = 16;  // a block

// Blocks go down the image in x, the one dimension of a grid that has room for any height.
template <class Look>
__global__ void inspect_pixels(Size size, Look look, u32* counts) {
  constexpr unsigned bins = Inspector::bins;
  __shared__ u32 block_counts[bins];
  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x) block_counts[bin] = 0;
  __syncthreads();

  const int top = blockIdx.x * inspected_rows;
  const int bottom = min(top + inspected_rows, size.height);
  for (int x = blockIdx.y * blockDim.x + threadIdx.x; x < size.width; x += gridDim.y * blockDim.x) {
    for (int y = top; y < bottom; ++y) {
      if (const int bin = look(x, y); bin >= 0) atomicAdd(&block_counts[bin], 1U);
    }
  }
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    if (block_counts[bin] != 0) atomicAdd(&counts[bin], block_counts[bin]);
  }
}

// `look(x, y)` gives the pixel's bin, or -1.
template <class Look>
void inspect(const AnyView& input, const Look& look, u32* counts, Stream stream) {
  const Size size = input.size;
  if (input.memory == Memory::host) {
    std::fill_n(counts, Inspector::bins, 0);
    std::mutex adding;
    return as_team(size.height, [&](std::int64_t thread, int threads) {
      std::array<u32, Inspector::bins> own{};
      const auto bottom = static_cast<int>(size.height * (thread + 1) / threads);
      for (auto y = static_cast<int>(size.height * thread / threads); y < bottom; ++y) {
        for (int x = 0; x < size.width; ++x) {
          if (const int bin = look(x, y); bin >= 0) ++own[bin];
        }
      }
      const std::scoped_lock lock(adding);
      for (int bin = 0; bin < Inspector::bins; ++bin) counts[bin] += own[bin];
    });
  }
  check_cuda(cudaMemsetAsync(counts, 0, Inspector::bins * sizeof(u32), stream),
             "clearing the histogram");
  const dim3 blocks(divide_up(size.height, inspected_rows),
                    std::min(divide_up(size.width, inspecting_threads), 1024));
  inspect_pixels<<<blocks, inspecting_threads, 0, stream>>>(size, look, counts);
  check_cuda(cudaGetLastError(), "launching the histogram");
}

}  // namespace kernelscope::detail

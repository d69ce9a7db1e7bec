#include "gpu/runtime/launch.hpp"

#include <algorithm>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail {
namespace {

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "finding the GPU");
  check(cudaDeviceGetAttribute(&value, attribute, device), "asking about the GPU");
  return value;
}

// Along one axis, the threads that own at least one pixel.
std::int64_t busy_threads(int length, int tile, unsigned threads) {
  const std::int64_t rest = length % tile;
  return std::int64_t{length / tile} * threads + (rest * threads + tile - 1) / tile;
}

}  // namespace

std::int64_t Grid::total_threads() const {
  return std::int64_t{blocks.x} * blocks.y * blocks.z * threads.x * threads.y;
}

std::int64_t Grid::idle_threads(Size image) const {
  if (tile.pixels() == 0) return 0;
  return total_threads() - busy_threads(image.width, tile.width, threads.x) *
                               busy_threads(image.height, tile.height, threads.y);
}

Grid tile_grid(Size image, BlockShape block, Size tile) {
  constexpr int max_block_rows = 65535;
  const int rows = divide_up(image.height, tile.height);
  const int layers = divide_up(rows, max_block_rows);
  return {.blocks = dim3(divide_up(image.width, tile.width), divide_up(rows, layers), layers),
          .threads = dim3(block.width, block.height),
          .tile = tile};
}

Grid linear_grid(std::size_t items, int threads) {
  const std::size_t blocks = std::max<std::size_t>(1, (items + threads - 1) / threads);
  return {.blocks = dim3(static_cast<unsigned>(blocks)), .threads = dim3(threads)};
}

KernelFacts kernel_facts(const Launch& launch) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, launch.kernel), "asking about a kernel");
  const int threads = static_cast<int>(launch.grid.threads.x * launch.grid.threads.y);
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, launch.kernel, threads,
                                                      launch.grid.shared_bytes),
        "finding a kernel's occupancy");

  const int warps = divide_up(threads, 32);
  const int max_warps = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 32;
  const std::size_t shared_bytes = attributes.sharedSizeBytes + launch.grid.shared_bytes;
  const std::size_t shared_for_one_more =
      (blocks + 1) * (shared_bytes + device_attribute(cudaDevAttrReservedSharedMemoryPerBlock));
  const auto shared_available =
      static_cast<std::size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor));

  std::string_view limited_by = "registers";
  if ((blocks + 1) * warps > max_warps) {
    limited_by = "warps";
  } else if (blocks == device_attribute(cudaDevAttrMaxBlocksPerMultiprocessor)) {
    limited_by = "blocks";
  } else if (shared_for_one_more > shared_available) {
    limited_by = "shared memory";
  }
  return {.registers = attributes.numRegs,
          .shared_bytes = shared_bytes,
          .local_bytes = attributes.localSizeBytes,
          .resident_blocks = blocks,
          .occupancy = static_cast<double>(blocks * warps) / max_warps,
          .limited_by = limited_by};
}

}  // namespace kernelscope::detail

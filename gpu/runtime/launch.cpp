#include "kernelscope/launch.hpp"

#include <algorithm>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/grids.hpp"
#include "gpu/runtime/occupancy.hpp"

namespace kernelscope {
namespace {

using detail::divide_up;

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, detail::current_device_index()),
             "asking about the GPU");
  return value;
}

KernelFacts kernel_facts(const Launch& launch) {
  if (launch.kernel == nullptr) return {};
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, launch.kernel), "asking about a kernel");
  KernelFacts facts{.registers = attributes.numRegs,
                    .shared_bytes = attributes.sharedSizeBytes + launch.grid.shared_bytes,
                    .local_bytes = attributes.localSizeBytes};
  const int threads = static_cast<int>(launch.grid.threads.x * launch.grid.threads.y);
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&facts.resident_blocks, launch.kernel,
                                                           threads, launch.grid.shared_bytes),
             "finding a kernel's occupancy");
  find_occupancy(facts, threads);
  return facts;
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

Grid detail::linear_grid(std::size_t items, int threads) {
  const std::size_t blocks = std::max<std::size_t>(1, (items + threads - 1) / threads);
  return {.blocks = dim3(static_cast<unsigned>(blocks)), .threads = dim3(threads)};
}

void find_occupancy(KernelFacts& facts, int threads) {
  const auto bytes = [](cudaDeviceAttr attribute) {
    return static_cast<std::size_t>(device_attribute(attribute));
  };
  detail::explain_occupancy(facts, threads,
                            {.warps = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 32,
                             .blocks = device_attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
                             .shared_bytes = bytes(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
                             .reserved_bytes = bytes(cudaDevAttrReservedSharedMemoryPerBlock)});
}

void KernelLog::after(const Launch& launch, Stream /*stream*/) {
  auto kernel = std::ranges::find(kernels_, launch.stage, &KernelReport::stage);
  if (kernel == kernels_.end()) {
    kernel =
        kernels_.insert(kernel, {std::string(launch.stage), launch.grid, kernel_facts(launch)});
  }
  ++kernel->launches;
}

}  // namespace kernelscope

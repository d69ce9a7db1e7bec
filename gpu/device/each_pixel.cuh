// Plain work on each pixel of a batch, written once for both memories.
#pragma once

#include <algorithm>
#include <atomic>

#include "gpu/device/kernel.cuh"
#include "gpu/runtime/team.hpp"

namespace kernelscope::detail {

template <class Visit>
__global__ void visit_pixels(Visit visit, Size size, int images) {
  const int x = grid_column();
  if (x >= size.width) return;
  for (u32 image = blockIdx.z; image < static_cast<u32>(images); image += gridDim.z) {
    for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < size.height;
         y += gridDim.y * blockDim.y) {
      visit(image, x, y);
    }
  }
}

// Calls visit(image, x, y) in any order, for the context's images as if they had that size.
template <class Visit>
void each_pixel(std::string_view stage, Memory memory, Size size, const Context& context,
                const Visit& visit) {
  if (memory == Memory::device) {
    constexpr int most_blocks = 65535;
    constexpr int rows_per_thread = 4;
    const BlockShape block = size.height == 1 ? BlockShape{256, 1} : BlockShape{64, 4};
    const dim3 blocks(divide_up(size.width, block.width),
                      std::min(divide_up(size.height, block.height * rows_per_thread), most_blocks),
                      std::min(context.images, most_blocks));
    return context.launch(stage, visit_pixels<Visit>,
                          {.blocks = blocks, .threads = dim3(block.width, block.height)}, visit,
                          size, context.images);
  }
  const std::int64_t rows = std::int64_t{context.images} * size.height;
  as_team(rows * size.width > 65536 ? team_size() : 1, [&](int thread, int threads) {
    for (auto row = rows * thread / threads; row < rows * (thread + 1) / threads; ++row) {
      // A copy, which the compiler knows that no store to a pixel changes.
      const Visit own = visit;
      const auto image = static_cast<u32>(row / size.height);
      const auto y = static_cast<int>(row % size.height);
      for (int x = 0, width = size.width; x < width; ++x) own(image, x, y);
    }
  });
}

template <class Visit>
struct VisitItem {
  KERNELSCOPE_HOST_DEVICE void operator()(u32 /*image*/, int x, int y) const {
    if (const u64 item = u64{1} * y * width + x; item < count) visit(static_cast<u32>(item));
  }

  Visit visit;
  u32 count;
  int width;
};

// Calls visit(item) for each of `count`, which is at least 1.
template <class Visit>
void each_item(std::string_view stage, Memory memory, u32 count, Context context,
               const Visit& visit) {
  const int width = static_cast<int>(std::min<u32>(count, 1 << 16));
  context.images = 1;
  each_pixel(stage, memory, {width, static_cast<int>((count - 1) / width + 1)}, context,
             VisitItem<Visit>{visit, count, width});
}

// For visits that meet.
template <class Count>
KERNELSCOPE_HOST_DEVICE void add_atomically(Count& total, std::type_identity_t<Count> more) {
#ifdef __CUDA_ARCH__
  atomicAdd(&total, more);
#else
  __atomic_fetch_add(&total, more, __ATOMIC_RELAXED);
#endif
}

KERNELSCOPE_HOST_DEVICE inline void raise_atomically(u64& greatest, u64 value) {
#ifdef __CUDA_ARCH__
  if (value > __ldcg(&greatest)) atomicMax(&greatest, value);
#else
  const std::atomic_ref shared(greatest);
  u64 known = shared.load(std::memory_order_relaxed);
  while (known < value && !shared.compare_exchange_weak(known, value)) {
  }
#endif
}

// Whether it was 0, and so holds the value now.
KERNELSCOPE_HOST_DEVICE inline bool claim_atomically(u32& slot, u32 value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&slot, 0, value) == 0;
#else
  u32 empty = 0;
  return std::atomic_ref(slot).compare_exchange_strong(empty, value);
#endif
}

}  // namespace kernelscope::detail

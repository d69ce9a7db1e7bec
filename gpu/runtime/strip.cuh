// The layout of the tuned stencils: a warp walks down a strip of the image.
//
// Each lane owns 16 columns, and gets its neighbours' by shuffles. The first and last lane are
// halo, so a strip is 480 pixels wide. The block first copies its rows to shared memory, with
// every load in flight at once, and writes the border there: the stencil itself then has no edge
// cases.
#pragma once

#include "gpu/runtime/vectors.cuh"

namespace kernelscope::detail {

constexpr int strip_lanes = warp_size - 2;
constexpr int strip_width = strip_lanes * vector_bytes;
constexpr int staged_width = warp_size * vector_bytes;

inline Grid strip_grid(const Context& context, int rows_per_warp, int radius) {
  const int rows = context.block.height * rows_per_warp;
  const Grid grid = tile_grid(context.image, context.block, {strip_width, rows});
  return starting_early(with_shared(grid, std::size_t{staged_width} * (rows + 2 * radius)));
}

// One lane's part of a strip.
struct Strip {
  int x;     // its first column
  int y;     // its first row
  int rows;  // those inside the image: may be none
  const uint4* staged;

  // Its 16 pixels of row y + offset, from -radius to rows + radius - 1.
  [[nodiscard]] __device__ Vector row(int offset) const {
    return as_words(staged[offset * warp_size]);
  }

  [[nodiscard]] __device__ static Place place() {
    return place_in_run(thread_column() - 1, strip_lanes);
  }
};

// Starts a copy that passes through no register, and does not wait for it.
__device__ inline void copy_to_shared(uint4* to, const u8* aligned, int available) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                   static_cast<u32>(__cvta_generic_to_shared(to))),
               "l"(__cvta_generic_to_global(aligned)), "r"(min(available, vector_bytes))
               : "memory");
#else
  *to = load_vector_start(aligned, available);
#endif
}

__device__ inline void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

using Border = int (*)(int index, int length);

template <Border border>
__device__ void stage_rows(Plane<const u8> image, int x, int first_row, int rows) {
  if (x < 0 || x >= image.width) return;
  uint4* const column = dynamic_shared<uint4>() + thread_column();
  const auto each_row = [&](auto visit) {
#pragma unroll 1
    for (int row = thread_row(); row < rows; row += block_height()) {
      visit(column + row * warp_size, image.row(border(first_row + row, image.height)) + x);
    }
  };
  const int available = image.width - x;
  if (has_aligned_rows(image)) {
    each_row([&](uint4* to, const u8* from) { copy_to_shared(to, from, available); });
  } else {
    // These loads pass through registers one by one, so start them all from memory first.
    each_row([](uint4* /*to*/, const u8* from) { prefetch(from); });
    each_row([&](uint4* to, const u8* from) { *to = load_ragged<1>(from, available).get(); });
  }
}

template <Border border>
__device__ void stage_side_borders(int image_width, int left, int rows, int radius) {
  for (int row = thread_rank(); row < rows; row += block_threads()) {
    u8* const pixels = dynamic_shared<u8>() + row * staged_width - left;
    for (int i = 0; i < radius; ++i) {
      if (left < 0) pixels[-1 - i] = pixels[border(-1 - i, image_width)];
      const int past = image_width + i;
      if (past < left + staged_width) pixels[past] = pixels[border(past, image_width)];
    }
  }
  __syncthreads();
}

// The whole block calls it. `radius` is at most 15.
template <Border border>
__device__ Strip stage_strip(Plane<const u8> image, int rows_per_warp, int radius) {
  const int left = block_column() * strip_width - vector_bytes;
  const int top = block_row() * block_height() * rows_per_warp;
  const int x = left + thread_column() * vector_bytes;
  const int y = top + thread_row() * rows_per_warp;
  const int rows = min(block_height() * rows_per_warp, image.height - top) + 2 * radius;

  wait_for_previous_kernel();
  stage_rows<border>(image, x, top - radius, rows);
  wait_for_copies();
  if (left < 0 || left + staged_width > image.width) {
    stage_side_borders<border>(image.width, left, rows, radius);
  }
  return {x, y, min(rows_per_warp, image.height - y),
          dynamic_shared<uint4>() + (y - top + radius) * warp_size + thread_column()};
}

}  // namespace kernelscope::detail

// The layout of the tuned stencils: a warp walks down a strip of the image.
//
// Each lane owns 16 columns, and gets its neighbours' by shuffles. The first and last lane are
// halo, so a strip is 480 pixels wide. The block first copies its rows to shared memory, with
// every load in flight at once, and writes the border there: the stencil itself then has no edge
// cases. A batch's images lie side by side, with a lane or two between them for their borders.
//
// A strip moves bytes. Where a pixel has a `depth` of two, a lane owns 8 columns, and the halo and
// the gaps take twice as many lanes.
#pragma once

#include <algorithm>

#include "gpu/device/warp_rows.cuh"

namespace kernelscope::detail {

__host__ __device__ constexpr int strip_lanes_at(int depth) { return warp_size - 2 * depth; }
constexpr int strip_lanes = strip_lanes_at(1);
constexpr int max_strip_warps = 8;

// A staged row has a vector for each lane, and one more for what an unaligned row spills.
constexpr int staged_vectors = warp_size + 1;

__host__ __device__ inline SideBySide strip_batch(int width, int images, int radius, int depth) {
  return {divide_up(width * depth, vector_bytes) + depth * (2 * radius <= vector_bytes ? 1 : 2),
          images};
}

// In pixels.
inline int strip_width(const Context& context) {
  return strip_lanes_at(context.sample_bytes) * vector_bytes / context.sample_bytes;
}

// The pixels that strips must cover.
inline Size strip_area(const Context& context, int radius) {
  return strip_batch(context.image.width, context.images, radius, context.sample_bytes)
      .covering(context.image, vector_bytes / context.sample_bytes);
}

// Longer walks repeat fewer rows of halo. These are the fewest rows at which no multiprocessor gets
// more than `warps`, in whole blocks.
inline int rows_to_fill(const Context& context, int radius, int most_rows, int warps = 16) {
  const int strips = divide_up(strip_area(context, radius).width, strip_width(context));
  const int blocks = context.multiprocessors * std::max(warps / context.block.height, 1);
  if (blocks < strips) return most_rows;
  const int warps_down = blocks / strips * context.block.height;
  return std::min(divide_up(context.image.height, warps_down), most_rows);
}

inline Grid strip_grid(const Context& context, int rows_per_warp, int radius) {
  const int rows = context.block.height * rows_per_warp;
  const Grid grid =
      shaped(tile_grid(strip_area(context, radius), context.block, {strip_width(context), rows}));
  return starting_early(with_shared(grid, sizeof(uint4) * staged_vectors * (rows + 2 * radius)));
}

// One lane's part of a strip.
template <class Pixel>
struct Strip {
  static constexpr int depth = sizeof(Pixel);
  static constexpr int lanes = strip_lanes_at(depth);

  SideBySide batch;
  int image;
  int x;     // its first byte of a row
  int y;     // its first row
  int rows;  // those inside the image: may be none
  const uint4* staged;

  // Its pixels of row y + offset, from -radius to rows + radius - 1.
  [[nodiscard]] __device__ Vector row(int offset) const {
    return as_words(staged[offset * staged_vectors]);
  }

  // For code that also takes a streamed strip. These rows are all here already.
  __device__ void begin_chunk(int /*first*/) const {}

  [[nodiscard]] __device__ bool has_output(int row_bytes) const {
    return thread_column() >= depth && thread_column() < depth + lanes && x < row_bytes;
  }

  // Stores pixels_of(offset) for each of its rows, in order. The whole warp calls it.
  template <int unrolled_rows, class Pixels>
  __device__ void write(Plane<Pixel> images, Pixels pixels_of) const {
    constexpr int bytes = lanes * vector_bytes;
    const Plane<u8> output = as_bytes(images);
    if (has_whole_vectors(output, batch, block_column() * bytes, bytes)) {
      u8* to = output.image(image).row(y) + x;
#pragma unroll unrolled_rows
      for (int row = 0; row < rows; ++row, to += output.pitch) {
        const uint4 pixels = pixels_of(row);
        if (has_output(output.width)) *reinterpret_cast<uint4*>(to) = pixels;
      }
    } else {
      __shared__ RaggedRow ragged[max_strip_warps];
      const WarpRow to(output, batch, block_column() * lanes, depth, lanes);
#pragma unroll unrolled_rows
      for (int row = 0; row < rows; ++row) {
        to.store(pixels_of(row), y + row, ragged[thread_row()]);
      }
    }
  }
};

// Starts a copy that passes through no register, and does not wait for it. It reads no more than
// `available` bytes, but compute-sanitizer counts all 16, so the image's last are loaded plainly.
__device__ inline void copy_to_shared(uint4* to, const u8* aligned, int available,
                                      [[maybe_unused]] bool near_image_end) {
#if __CUDA_ARCH__ >= 800
  if (available >= vector_bytes || !near_image_end) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                     static_cast<u32>(__cvta_generic_to_shared(to))),
                 "l"(__cvta_generic_to_global(aligned)), "r"(min(available, vector_bytes))
                 : "memory");
    return;
  }
#endif
  *to = load_ragged<1>(aligned, available).get();
}

__device__ inline void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// Calls visit(to, from, near_image_end) for this lane's vector of each row that this warp stages.
template <Border border, class Visitor>
__device__ void each_staged_row(Plane<const u8> image, int x, int first_row, int rows,
                                Visitor visit) {
  uint4* to = dynamic_shared<uint4>() + thread_row() * staged_vectors + thread_column();
  const int step = block_height() * staged_vectors;
  const int last_rows = image.pitch >= vector_bytes ? 1 : vector_bytes;
  if (first_row >= 0 && first_row + rows <= image.height - last_rows) {
    const u8* from = image.row(first_row + thread_row()) + x;
#pragma unroll 1
    for (int row = thread_row(); row < rows; row += block_height(), to += step) {
      visit(to, from, false);
      from += block_height() * image.pitch;
    }
  } else {
#pragma unroll 1
    for (int row = thread_row(); row < rows; row += block_height(), to += step) {
      const int y = border(first_row + row, image.height);
      visit(to, image.row(y) + x, y >= image.height - last_rows);
    }
  }
}

template <Border border>
__device__ void stage_rows(Plane<const u8> input, int image, int x, int first_row, int rows) {
  const auto each_row = [&](auto visit) {
    each_staged_row<border>(input.image(image), x, first_row, rows, visit);
  };
  const int available = x < 0 ? -vector_bytes : input.width - x;
  if (has_aligned_rows(input)) {
    if (available > 0) {
      each_row([&](uint4* to, const u8* from, bool near_end) {
        copy_to_shared(to, from, available, near_end);
      });
    }
    wait_for_copies();
    return;
  }

  // Copies must be aligned, so the rows arrive shifted, and are then shifted back in place.
  each_row([&](uint4* to, const u8* from, bool near_end) {
    const int skip = misalignment(from);
    if (available + skip > 0) copy_to_shared(to, from - skip, available + skip, near_end);
    const int spilled = available + skip - vector_bytes;
    if (thread_column() == warp_size - 1 && spilled > 0) {
      copy_to_shared(to + 1, from - skip + vector_bytes, spilled, near_end);
    }
  });
  wait_for_copies();
  __syncwarp();
  each_row([](uint4* to, const u8* from, bool /*near_end*/) {
    const uint4 pixels = read_shifted(to, misalignment(from));
    __syncwarp();
    *to = pixels;
  });
}

// The first lane is `left` pixels into the first of the strip's `images`.
template <Border border, class Pixel>
__device__ void stage_side_borders(int width, int left, int period, int images, int rows,
                                   int radius) {
  constexpr int lane_pixels = vector_bytes / sizeof(Pixel);
  constexpr int halo_pixels = vector_bytes;
  for (int item = thread_rank(); item < images * rows; item += block_threads()) {
    const int image = images == 1 ? 0 : item / rows;
    const int first = left - image * period * lane_pixels;
    Pixel* const pixels =
        reinterpret_cast<Pixel*>(dynamic_shared<uint4>() + (item - image * rows) * staged_vectors) -
        first;
    if (first + halo_pixels >= width) continue;  // it has only the halo
#pragma unroll 1
    for (int i = 0; i < radius; ++i) {
      // One lane of bytes holds the widest border.
      if (first < (sizeof(Pixel) == 1 ? 0 : -i)) pixels[-1 - i] = pixels[border(-1 - i, width)];
      const int past = width + i;
      if (past < first + warp_size * lane_pixels) pixels[past] = pixels[border(past, width)];
    }
  }
}

// The whole block calls it. `radius` is at most 15.
template <Border border, bool batched = true, class Pixel>
__device__ Strip<Pixel> stage_strip(Plane<const Pixel> input, int rows_per_warp, int radius) {
  constexpr int depth = sizeof(Pixel);
  const SideBySide batch = strip_batch(input.width, batched ? input.images : 1, radius, depth);
  const int first_unit = block_column() * strip_lanes_at(depth) - depth;
  const auto [unit, image] = batch.at(first_unit + thread_column());
  const int top = block_row() * block_height() * rows_per_warp;
  const int x = unit * vector_bytes;
  const int y = top + thread_row() * rows_per_warp;
  const int rows = min(block_height() * rows_per_warp, input.height - top) + 2 * radius;

  wait_for_previous_kernel();
  stage_rows<border>(as_bytes(input), image, x, top - radius, rows);
  const int left = __shfl_sync(all_lanes, x, 0) / depth;
  __syncthreads();
  if (left < 0 || left + warp_size * vector_bytes / depth > input.width) {
    const int images =
        __shfl_sync(all_lanes, image, warp_size - 1) - __shfl_sync(all_lanes, image, 0) + 1;
    stage_side_borders<border, Pixel>(input.width, left, batch.period, images, rows, radius);
    __syncthreads();
  }
  return {batch,
          image,
          x,
          y,
          min(rows_per_warp, input.height - y),
          dynamic_shared<uint4>() + (y - top + radius) * staged_vectors + thread_column()};
}

}  // namespace kernelscope::detail

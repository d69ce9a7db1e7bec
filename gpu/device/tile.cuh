// A block's pixels and their halo in shared memory, with one pixel or word for each thread.
#pragma once

#include "gpu/device/kernel.cuh"

namespace kernelscope::detail {

template <class T>
struct Tile {
  T* values;
  int halo;
  int halo_rows = halo;  // differs where a value holds several pixels of a row

  static std::size_t bytes(BlockShape block, int halo, int halo_rows) {
    return aligned_pitch(sizeof(T) * (block.width + 2 * halo) * (block.height + 2 * halo_rows));
  }
  static std::size_t bytes(BlockShape block, int halo) { return bytes(block, halo, halo); }

  [[nodiscard]] __device__ int width() const { return block_width() + 2 * halo; }
  [[nodiscard]] __device__ int size() const { return width() * (block_height() + 2 * halo_rows); }

  // Counted from the block's first pixel.
  __device__ T& operator()(int column, int row) const {
    return values[(row + halo_rows) * width() + column + halo];
  }

  // Counted from this thread's pixel.
  [[nodiscard]] __device__ T& near(int i, int j) const {
    return (*this)(thread_column() + i, thread_row() + j);
  }

  // Sets every value to value_at(x, y), in the image's coordinates, then waits for the block.
  // There are more values than threads, so each thread strides on by the block's size.
  template <class Source>
  __device__ void fill(Source value_at) const {
    const int left = block_column() * block_width();
    const int top = block_row() * block_height();
    // Each loop turns once or twice, so unrolling it would only add the work of counting.
#pragma unroll 1
    for (int row = thread_row() - halo_rows; row < block_height() + halo_rows;
         row += block_height()) {
#pragma unroll 1
      for (int column = thread_column() - halo; column < block_width() + halo;
           column += block_width()) {
        (*this)(column, row) = value_at(left + column, top + row);
      }
    }
    __syncthreads();
  }
};

// The pixel that blur and Sobel see at (x, y). A block may reach far past the image, where
// nothing is read, and reflecting that far would fold many times.
__device__ inline u8 reflected_pixel(Plane<const u8> image, int x, int y, int radius) {
  if (x >= image.width + radius || y >= image.height + radius) return 0;
  return image(reflect(x, image.width), reflect(y, image.height));
}

__device__ inline u8 repeated_pixel(Plane<const u8> image, int x, int y) {
  return image(repeat(x, image.width), repeat(y, image.height));
}

}  // namespace kernelscope::detail

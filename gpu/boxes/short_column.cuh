// A thread's four pixels of one column, in the place of a patch (patch.cuh).
//
// A small image has too few patches to fill the GPU, and would wait for the one with the most ids.
#pragma once

#include "gpu/tables/patch.cuh"

namespace kernelscope::detail::boxes {

using namespace tables;

class ShortColumn {
 public:
  static constexpr int rows = 4;

  template <class Id>
  __device__ ShortColumn(Plane<const Id> ids, int x, int y)
      : x_(x), y_(y), in_image_(x < ids.width ? low_bits(min(ids.height - y, rows)) : 0) {
#pragma unroll
    for (int row = 0; row < rows; ++row)
      ids_[row] = (in_image_ >> row & 1) != 0 ? ids(x, y + row) : 0;
  }

  [[nodiscard]] __device__ PixelSet in_image() const { return {in_image_, 0}; }

  [[nodiscard]] __device__ u32 id_of_last(PixelSet pixels) const {
    u32 id = ids_[0];
#pragma unroll
    for (int row = 1; row < rows; ++row) id = (pixels.left >> row & 1) != 0 ? ids_[row] : id;
    return id;
  }

  [[nodiscard]] __device__ PixelSet pixels_of(u32 id, PixelSet among) const {
    u32 equal = 0;
#pragma unroll
    for (int row = 0; row < rows; ++row) equal |= ids_[row] == id ? 1U << row : 0;
    return {equal & among.left, 0};
  }

  [[nodiscard]] __device__ Bounds bounds_of(PixelSet pixels) const {
    return Bounds::of(x_, y_ + lowest_bit(pixels.left), x_, y_ + highest_bit(pixels.left),
                      __popc(pixels.left));
  }

 private:
  int x_;
  int y_;
  u32 in_image_;
  u32 ids_[rows];
};

}  // namespace kernelscope::detail::boxes

// Storing a row of which each lane of a warp holds 16 pixels, at any alignment and length.
#pragma once

#include "gpu/device/vectors.cuh"

namespace kernelscope::detail {

// Shared memory through which one warp stores a row that is unaligned, or ends within a vector.
struct RaggedRow {
  // Lane i holds bytes 16 i onwards, and those from `begin`, a multiple of 16, go to `to`. They
  // change lanes here, so that all but the row's two ends are stored as aligned vectors.
  __device__ void store(uint4 own, int begin, u8* to, int length) {
    const int i = lane();
    __syncwarp();
    vectors[i] = own;
    __syncwarp();
    const uint4* const from = vectors + begin / vector_bytes;
    const int head = min(-misalignment(to) & (vector_bytes - 1), length);
    const int whole = (length - head) / vector_bytes;
    if (i < whole) reinterpret_cast<uint4*>(to + head)[i] = read_shifted(from + i, head);

    // Half the warp takes a byte each of the head, and half of the tail.
    const bool takes_head = i < vector_bytes;
    const int byte = takes_head ? i : head + (whole - 1) * vector_bytes + i;
    if (byte < (takes_head ? head : length)) to[byte] = reinterpret_cast<const u8*>(from)[byte];
  }

  uint4 vectors[warp_size + 1];
};

// Whether `length` pixels from x, across images that lie side by side, are all whole aligned
// vectors. Each lane can then store its own.
__device__ inline bool has_whole_vectors(Plane<u8> images, SideBySide batch, int x, int length) {
  const bool reaches_an_end = batch.images > 1 || x + length > images.width;
  return has_aligned_rows(images) && (!reaches_an_end || images.width % vector_bytes == 0);
}

// Where a warp stores any other row, which may pass from image to image.
class WarpRow {
 public:
  // `lanes` of them store, from `first_lane` on, which has the grid's `first_unit`.
  __device__ WarpRow(Plane<u8> images, SideBySide batch, int first_unit, int first_lane, int lanes)
      : images_(images),
        batch_(batch),
        first_(batch.at(first_unit)),
        first_lane_(first_lane),
        lanes_(lanes) {}

  // The whole warp calls it.
  __device__ void store(uint4 pixels, int y, RaggedRow& room) const {
    batch_.each_part(first_, lanes_, [&](SideBySide::Place part, int offset) {
      const int x = part.unit * vector_bytes;
      const int length = min(images_.width - x, (lanes_ - offset) * vector_bytes);
      if (length <= 0) return;
      room.store(pixels, (first_lane_ + offset) * vector_bytes, &images_.image(part.image)(x, y),
                 length);
    });
  }

 private:
  Plane<u8> images_;
  SideBySide batch_;
  SideBySide::Place first_;
  int first_lane_;
  int lanes_;
};

// A thread's 16 columns, in a kernel whose threads lie over a batch with no gaps.
struct VectorColumn {
  __device__ VectorColumn(Plane<u8> output, SideBySide batch)
      : batch(batch),
        place(batch.at(grid_column())),
        x(place.unit * vector_bytes),
        output(output) {}

  // The whole warp calls it.
  __device__ void store(uint4 pixels, int y, RaggedRow& room) const {
    if (!has_whole_vectors(output, batch, x - lane() * vector_bytes, warp_size * vector_bytes)) {
      WarpRow(output, batch, grid_column() - lane(), 0, warp_size).store(pixels, y, room);
    } else if (x < output.width) {
      reinterpret_cast<uint4&>(output.image(place.image)(x, y)) = pixels;
    }
  }

  SideBySide batch;
  SideBySide::Place place;
  int x;
  Plane<u8> output;
};

}  // namespace kernelscope::detail

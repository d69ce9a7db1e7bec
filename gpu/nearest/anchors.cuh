// A row's distances, with each pixel's search bounded by its neighbours' answers.
//
// A pixel's owner is the column that holds its nearest background. Along a row, owners never go
// back to the left. So once two pixels, the anchors, know their owners, those between them need try
// only the columns between the two owners. A row's ranges add up to its width, whatever the mask
// holds, and all the lanes of a warp try the same columns.
//
//   owners     o0    o1                 o2 o3
//              |     |                  |  |
//   anchors    a0 ------- a1 ------- a2 ------- a3
//
// The first anchors are a span apart, and are found by halves: the middle one, then those at the
// quarters, and so on. They bound every 32nd pixel, and those bound the rest. Trying a few more
// columns changes nothing, so an owner is known only to within its aligned four.
#pragma once

#include "gpu/nearest/held_row.cuh"

namespace kernelscope::detail::nearest {

struct Anchors {
  static constexpr int span = 256;

  KERNELSCOPE_HOST_DEVICE static int spans_in(int width) { return divide_up(width, span); }
  static std::size_t shared_bytes(int width) { return (spans_in(width) + 1) * sizeof(int); }

  // The whole block calls it.
  template <bool wide>
  __device__ static Anchors of(const RowHolder& holder, int image, int y, int width) {
    const Anchors anchors{holder.hold<wide>(image, y, width),
                          dynamic_shared<int>() + (wide ? 0 : holder.bits.stride)};
    anchors.find_owners();
    return anchors;
  }

  // The least key of the four columns from c.
  [[nodiscard]] __device__ u32 least_key(int c, int x) const {
    const uint4 lifts = *reinterpret_cast<const uint4*>(row.lifts + c);
    return HeldRow::key(
        min(min(min(lifts.x, HeldRow::key(lifts.y, 1, x)), HeldRow::key(lifts.z, 2, x)),
            HeldRow::key(lifts.w, 3, x)),
        c, x);
  }

  // Each group of that many lanes searches for one pixel.
  template <int lanes>
  [[nodiscard]] __device__ int owner_of(int x, int first, int last) const {
    u32 best = ~0U;
    int owner = 0;
#pragma unroll 2
    for (int c = first + 4 * (thread_column() % lanes); c <= last; c += 4 * lanes) {
      const u32 key = least_key(c, x);
      owner = key < best ? c : owner;
      best = min(key, best);
    }
#pragma unroll
    for (int apart = 1; apart < lanes; apart *= 2) {
      const u32 key = __shfl_xor_sync(all_lanes, best, apart);
      const int other = __shfl_xor_sync(all_lanes, owner, apart);
      owner = key < best ? other : owner;
      best = min(key, best);
    }
    return owner;
  }

  // Past the row's end an anchor lies on its last pixel.
  [[nodiscard]] __device__ int within(int x) const { return min(x, row.width - 1); }

  __device__ void find_owners() const {
    const int count = spans_in(row.width) + 1;
    // Counted from 1, each anchor is an odd multiple of just one of these strides.
    for (int stride = 1 << highest_bit(count); stride > 0; stride /= 2) {
      for (int anchor = (2 * thread_row() + 1) * stride - 1; anchor < count;
           anchor += 2 * stride * block_height()) {
        const int owner = owner_of<warp_size>(
            within(anchor * span), anchor >= stride ? owners[anchor - stride] : 0,
            anchor + stride < count ? owners[anchor + stride] : row.width - 1);
        if (thread_column() == 0) owners[anchor] = owner;
      }
      __syncthreads();
    }
  }

  // By a whole warp.
  template <class Out>
  __device__ void write_span(int index, Out* distances) const {
    constexpr int lanes = warp_size * warp_size / span;
    const int left = index * span;
    int first = owners[index];
    const int ends = owner_of<lanes>(within(left + (thread_column() / lanes + 1) * warp_size),
                                     first, owners[index + 1]);
    for (int word = 0; word < span / warp_size && left + word * warp_size < row.width; ++word) {
      const int x = left + word * warp_size + thread_column();
      const int last = __shfl_sync(all_lanes, ends, word * lanes);
      u32 best = least_key(first, x);
#pragma unroll 2
      for (int c = first + 4; c <= last; c += 4) best = min(best, least_key(c, x));
      if (x < row.width) distances[x] = stored_as<Out>(HeldRow::square_of(best, x));
      first = last;
    }
  }

  HeldRow row;
  int* owners;
};

}  // namespace kernelscope::detail::nearest

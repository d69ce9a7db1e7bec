// A row's distances, with each pixel's search bounded by its neighbours' answers.
//
// A pixel's owner is the column that holds its nearest background. Along a row, owners never go
// back to the left. So once every 32nd pixel, an anchor, knows its owner, the pixels between two
// anchors need try only the columns between those two owners. A row's ranges add up to its width,
// whatever the mask holds, and all the lanes of a warp try the same columns.
//
//   owners     o0    o1                 o2 o3
//              |     |                  |  |
//   anchors    a0 ------- a1 ------- a2 ------- a3
//
// An anchor that is near the background finds its owner by a short search. The others are bounded
// in the same way, by halves: first the middle one, then those at the quarters, and so on.
#pragma once

#include "gpu/nearest/held_row.cuh"

namespace kernelscope::detail::nearest {

struct Anchors {
  static constexpr int unknown = -1;

  KERNELSCOPE_HOST_DEVICE static int count_in(int width) {
    return divide_up(width - 1, warp_size) + 1;
  }

  static std::size_t shared_bytes(int width) { return count_in(width) * sizeof(int); }

  // The whole block calls it.
  template <bool wide>
  __device__ static Anchors of(const RowHolder& holder, int image, int y, int width) {
    const Anchors anchors{holder.hold<wide>(image, y, width),
                          dynamic_shared<int>() + (wide ? 0 : holder.bits.stride), count_in(width)};
    anchors.find_owners();
    return anchors;
  }

  // The last is the row's last pixel.
  [[nodiscard]] __device__ int x_of(int anchor) const {
    return min(anchor * warp_size, row.width - 1);
  }

  [[nodiscard]] __device__ int search_near(int x) const {
    constexpr int most_steps = 48;
    u32 best = row.squared_rise(x);
    int owner = x;
    for (int step = 1; static_cast<u32>(step * step) < best; ++step) {
      if (step > most_steps) return unknown;
      for (const int c : {max(x - step, 0), min(x + step, row.width - 1)}) {
        const u32 square = HeldRow::square_of(HeldRow::key(row.lifts[c], c, x), x);
        owner = square < best ? c : owner;
        best = min(square, best);
      }
    }
    return owner;
  }

  // By a whole warp. Of equally near columns it takes the first.
  [[nodiscard]] __device__ int search_between(int x, int first, int last) const {
    u32 best = ~0U;
    int owner = 0;
    for (int c = first + lane(); c <= last; c += warp_size) {
      const u32 key = HeldRow::key(row.lifts[c], c, x);
      owner = key < best ? c : owner;
      best = min(key, best);
    }
    return static_cast<int>(warp_min(best == warp_min(best) ? owner : ~0U));
  }

  __device__ void find_owners() const {
    bool is_far = false;
    for (int anchor = thread_rank(); anchor < count; anchor += block_threads()) {
      owners[anchor] = search_near(x_of(anchor));
      is_far |= owners[anchor] == unknown;
    }
    if (__syncthreads_or(static_cast<int>(is_far)) == 0) return;
    // Counted from 1, each anchor is an odd multiple of just one of these strides.
    for (int stride = 1 << highest_bit(count); stride > 0; stride /= 2) {
      for (int anchor = (2 * thread_row() + 1) * stride - 1; anchor < count;
           anchor += 2 * stride * block_height()) {
        if (owners[anchor] != unknown) continue;
        const int owner =
            search_between(x_of(anchor), anchor >= stride ? owners[anchor - stride] : 0,
                           anchor + stride < count ? owners[anchor + stride] : row.width - 1);
        __syncwarp();
        if (lane() == 0) owners[anchor] = owner;
      }
      __syncthreads();
    }
  }

  // By a whole warp: the pixels from that anchor up to the next.
  template <class Out>
  __device__ void write_from(int anchor, Out* distances) const {
    const int x = anchor * warp_size + thread_column();
    Out distance = 0;
    if (any_lane(row.squared_rise(x) != 0)) {
      const int last = owners[min(anchor + 1, count - 1)];
      u32 best = ~0U;
      // Trying a few more columns changes nothing, so it takes them in aligned fours.
      for (int c = owners[anchor] & ~3; c <= last; c += 4) {
        const uint4 lifts = *reinterpret_cast<const uint4*>(row.lifts + c);
        best = min(min(best, HeldRow::key(lifts.x, c, x)), HeldRow::key(lifts.y, c + 1, x));
        best = min(min(best, HeldRow::key(lifts.z, c + 2, x)), HeldRow::key(lifts.w, c + 3, x));
      }
      distance = stored_as<Out>(HeldRow::square_of(best, x));
    }
    if (x < row.width) distances[x] = distance;
  }

  HeldRow row;
  int* owners;
  int count;
};

}  // namespace kernelscope::detail::nearest

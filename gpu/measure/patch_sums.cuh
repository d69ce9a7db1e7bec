// The sums of a set of pixels in a thread's 8x8 patch, from its 64 bits (tables/patch.cuh).
//
// A set has a byte for each column and a bit for each row. So one row of four columns is a word of
// 0s and 1s, which a dot product weighs by x, by x squared or by the pixels' intensities.
#pragma once

#include "gpu/measure/near_sums.cuh"
#include "gpu/tables/patch.cuh"

namespace kernelscope::detail::measure {

using tables::patch_side;
using tables::PatchRows;
using tables::PixelSet;

constexpr u32 ones = 0x01010101;

// Four columns of one row of the set, each 0 or 1.
__device__ inline u32 row_of(PixelSet pixels, int half, int row) {
  return (half == 0 ? pixels.left : pixels.right) >> row & ones;
}

// From the patch's corner.
__device__ inline Moments<u32> moments_of(PixelSet pixels) {
  constexpr u32 columns[] = {0x03020100, 0x07060504};
  constexpr u32 columns_squared[] = {0x09040100, 0x31241910};
  Moments<u32> moments{};
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    // For each column, in a byte: none passes 140.
    u32 counts = 0;
    u32 rows = 0;
    u32 rows_squared = 0;
#pragma unroll
    for (int row = 0; row < patch_side; ++row) {
      counts += row_of(pixels, half, row);
      rows += row_of(pixels, half, row) * row;
      rows_squared += row_of(pixels, half, row) * (row * row);
    }
    moments = {__dp4a(counts, columns[half], moments.x), __dp4a(rows, ones, moments.y),
               __dp4a(counts, columns_squared[half], moments.xx),
               __dp4a(rows_squared, ones, moments.yy), __dp4a(rows, columns[half], moments.xy)};
  }
  return moments;
}

// Counts the pairs of neighbours that hold one id. A pair belongs to its later pixel, so only the
// ids above and beside the patch are needed.
class Outline {
 public:
  template <class Id>
  __device__ explicit Outline(const PatchRows<Id>& patch) {
    constexpr int last = patch_side - 1;
    const Plane<const Id> ids = patch.ids;
    // What is outside the image is masked below.
    const auto near = [&](int i, int j) -> u32 {
      return ids(repeat(patch.x + i, ids.width), repeat(patch.y + j, ids.height));
    };
#pragma unroll
    for (int i = 0; i < patch_side; ++i) {
      left_ |= bit_if(patch.at(0, i) == near(-1, i), 0, i);
      up_ |= bit_if(patch.at(i, 0) == near(i, -1), i, 0);
      up_left_ |= bit_if(patch.at(i, 0) == near(i - 1, -1), i, 0);
      up_right_ |= bit_if(patch.at(i, 0) == near(i + 1, -1), i, 0);
      if (i == 0) continue;
      up_left_ |= bit_if(patch.at(0, i) == near(-1, i - 1), 0, i);
      up_right_ |= bit_if(patch.at(last, i) == near(patch_side, i - 1), last, i);
    }
    const u64 has_left = patch.x > 0 ? ~u64{0} : ~u64{0xff};
    const u64 has_above = patch.y > 0 ? ~u64{0} : ~top_row;
    const int bits = patch_side * (ids.width - 1 - patch.x);
    left_ &= has_left;
    up_ &= has_above;
    up_left_ &= has_left & has_above;
    up_right_ &= has_above & (u64{low_bits(bits - 32)} << 32 | low_bits(bits));
  }

  // Each pixel has four sides and four corners, and a pair hides two. The whole warp calls it, each
  // lane for pixels of the patch of lane `owner`.
  __device__ void add_to(NearSums& sums, PixelSet pixels, int owner) const {
    const u64 set = u64{pixels.right} << 32 | pixels.left;
    const auto pairs = [&](u64 inside, u64 outside) {
      return __popcll(set & (inside | __shfl_sync(all_lanes, outside, owner)));
    };
    const u64 down = set << 1 & ~top_row;
    sums.at[NearSums::sides] =
        4 * sums.bounds.area() - 2 * (pairs(set << patch_side, left_) + pairs(down, up_));
    sums.at[NearSums::corners] =
        4 * sums.bounds.area() -
        2 * (pairs(down << patch_side, up_left_) + pairs(down >> patch_side, up_right_));
  }

 private:
  static constexpr u64 top_row = 0x0101010101010101;

  __device__ static u64 bit_if(bool holds, int column, int row) {
    return holds ? u64{1} << (patch_side * column + row) : 0;
  }

  // The pixels whose neighbour that way is outside the patch, and holds their id.
  u64 left_ = 0;
  u64 up_ = 0;
  u64 up_left_ = 0;
  u64 up_right_ = 0;
};

// A patch's intensities.
class Intensities {
 public:
  __device__ Intensities(const Integers& image, int x, int y) {
    const auto keep = [&](const auto& loaded) {
      for (int row = 0; row < patch_side; ++row) rows_[row] = loaded.rows[row];
    };
    if (image.bytes == 2) keep(PatchRows<u16>(image.as<u16>(), x, y));
    if (image.bytes == 1) keep(PatchRows<u8>(image.plane, x, y));
  }

  // As Outline's.
  template <class Pixel>
  __device__ void add_to(NearSums& sums, PixelSet pixels, int owner) const {
    const auto word = [&](int row, int i) {
      return __shfl_sync(all_lanes, rows_[row].words[i], owner);
    };
    u32 total = 0;
    u32 most = 0;
    u32 inverted_least = 0;
    // A square is the value times its low byte, plus 256 times the value times its high byte.
    u32 by_low_bytes = 0;
    u32 by_high_bytes = 0;
#pragma unroll
    for (int row = 0; row < patch_side; ++row) {
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        const u32 chosen = row_of(pixels, half, row);
        if constexpr (sizeof(Pixel) == 1) {
          const u32 four = word(row, half);
          const u32 own = four & chosen * 0xff;
          const u32 inverted = ~four & chosen * 0xff;
          total = __dp4a(four, chosen, total);
          by_low_bytes = __dp4a(own, own, by_low_bytes);
          // The high byte of each half decides, and the shift gives the other two their turn.
          most = __vimax3_u16x2(most, own, own << 8);
          inverted_least = __vimax3_u16x2(inverted_least, inverted, inverted << 8);
        } else {
          const u32 first = word(row, 2 * half);
          const u32 second = word(row, 2 * half + 1);
          const u32 in_first = __byte_perm(chosen * 0xff, 0, low_bytes_twice);
          const u32 in_second = __byte_perm(chosen * 0xff, 0, high_bytes_twice);
          const u32 own_first = first & in_first;
          const u32 own_second = second & in_second;
          const auto weighed = [&](u32 weights, u32 sum) {
            return __dp2a_hi(own_second, weights, __dp2a_lo(own_first, weights, sum));
          };
          total = weighed(chosen, total);
          by_low_bytes = weighed(__byte_perm(own_first, own_second, even_bytes), by_low_bytes);
          by_high_bytes = weighed(__byte_perm(own_first, own_second, odd_bytes), by_high_bytes);
          most = __vimax3_u16x2(most, own_first, own_second);
          inverted_least = __vimax3_u16x2(inverted_least, ~first & in_first, ~second & in_second);
        }
      }
    }
    constexpr int bits = 8 * sizeof(Pixel);
    const auto greater_half = [](u32 pair) {
      return max(pair >> 16, pair & 0xffff) >> (16 - bits);
    };
    sums.at[NearSums::intensity] = total;
    sums.set_squares(by_low_bytes + (u64{by_high_bytes} << 8));
    sums.at[NearSums::max] = greater_half(most);
    sums.at[NearSums::inverted_min] = greater_half(inverted_least) | ~low_bits(bits);
  }

 private:
  Vector rows_[patch_side] = {};
};

}  // namespace kernelscope::detail::measure

// A thread's 8x8 patch of a mask, held in registers as bit planes.
//
// A set of its pixels is 64 bits, a byte for each column. Plane k is the set whose ids have bit k,
// so the pixels of an id are an AND over the planes, and their bounds and area a few bit counts.
// Only the bytes of the ids that vary are turned into planes, and in most patches none does.
#pragma once

#include "gpu/runtime/ids.hpp"
#include "gpu/tables/id_table.cuh"
#include "gpu/tables/patch_rows.cuh"

namespace kernelscope::detail::tables {

// Columns 0 to 3, and 4 to 7.
struct PixelSet {
  u32 left;
  u32 right;

  [[nodiscard]] __device__ bool any() const { return (left | right) != 0; }
  [[nodiscard]] __device__ PixelSet without(PixelSet other) const {
    return {left & ~other.left, right & ~other.right};
  }
  // As 8 column + row.
  [[nodiscard]] __device__ u32 first() const {
    const u32 half = left != 0 ? left : right;
    return highest_bit(half & -half) + (left != 0 ? 0 : 32);
  }
  [[nodiscard]] __device__ u32 last() const {
    return highest_bit(right != 0 ? right : left) + (right != 0 ? 32 : 0);
  }

  // In a patch whose first pixel is (x, y).
  [[nodiscard]] __device__ Bounds bounds_at(int x, int y) const {
    u32 rows = left | right;
    rows |= rows >> 16;
    rows = (rows | rows >> 8) & 0xff;
    return Bounds::of(x + first() / patch_side, y + highest_bit(rows & -rows),
                      x + last() / patch_side, y + highest_bit(rows), __popc(left) + __popc(right));
  }
};

// In each byte of eight words, bit k of word r trades places with bit r of word k.
__device__ inline void transpose_bits(u32 (&words)[8]) {
#pragma unroll
  for (int distance = 4; distance >= 1; distance /= 2) {
    const u32 low = ~0U / ((1U << distance) + 1);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      if ((i & distance) != 0) continue;
      const u32 a = words[i];
      const u32 b = words[i + distance];
      words[i] = select_bits(low, a, b << distance);
      words[i + distance] = select_bits(low, a >> distance, b);
    }
  }
}

// The whole warp makes its patches together.
template <class Id>
class Patch {
 public:
  __device__ explicit Patch(const PatchRows<Id>& loaded)
      : ids_(loaded.ids),
        x_(loaded.x),
        y_(loaded.y),
        corner_id_(static_cast<Id>(loaded.rows[0].words[0])) {
    u32 differences = 0;
    for (const Row& row : loaded.rows) {
      for (int i = 0; i < PatchRows<Id>::words_per_row; ++i)
        differences |= row.words[i] ^ corner_id_ * each_id;
    }
    slice<0>(loaded.rows, differences);
  }

  [[nodiscard]] __device__ PixelSet in_image() const {
    const u32 rows = (low_bits(ids_.height - y_) & 0xff) * 0x01010101;
    const int bits = patch_side * (ids_.width - x_);
    return {rows & low_bits(bits), rows & low_bits(bits - 32)};
  }

  // Whether any patch of the warp holds more than one id.
  [[nodiscard]] __device__ bool varies() const { return varying_bits_ != 0; }

  // Registers cannot be indexed, so this reads the pixel again, from the L1 cache.
  [[nodiscard]] __device__ u32 id_of_last(PixelSet pixels) const {
    if (!varies() || !pixels.any()) return corner_id_;
    return ids_(x_ + pixels.last() / patch_side, y_ + pixels.last() % patch_side);
  }

  [[nodiscard]] __device__ PixelSet pixels_of(u32 id, PixelSet among) const {
#pragma unroll
    for (int byte = 0; byte < id_bytes; ++byte) {
      if ((varying_bits_ >> (8 * byte) & 1) == 0) continue;
#pragma unroll
      for (int bit = 0; bit < 8; ++bit) {
        const auto wanted = static_cast<u32>(static_cast<int>(id << (31 - 8 * byte - bit)) >> 31);
        among.left &= ~(planes_[byte][0][bit] ^ wanted);
        among.right &= ~(planes_[byte][1][bit] ^ wanted);
      }
    }
    return ((id ^ corner_id_) & ~varying_bits_) == 0 ? among : PixelSet{};
  }

  [[nodiscard]] __device__ Bounds bounds_of(PixelSet pixels) const {
    return pixels.bounds_at(x_, y_);
  }

 private:
  static constexpr int id_bytes = sizeof(Id);
  using Row = typename PatchRows<Id>::Row;

  // A 1 in the lowest bit of each id of a word.
  static constexpr u32 each_id = ~0U / static_cast<Id>(~0U);

  // One byte of each of four ids.
  template <int byte>
  __device__ static u32 four_bytes(const u32* words) {
    if constexpr (id_bytes == 1) {
      return words[0];
    } else if constexpr (id_bytes == 2) {
      return __byte_perm(words[0], words[1], byte == 0 ? even_bytes : odd_bytes);
    } else {
      return gather_bytes<byte>(words[0], words[1], words[2], words[3]);
    }
  }

  // Makes the planes of this byte of the ids, and of those above it.
  template <int byte>
  __device__ void slice(const Row (&rows)[patch_side], u32 differences) {
    constexpr u32 bits = 0xffU << (8 * byte);
    if (any_lane((differences & bits * each_id) != 0)) {
      varying_bits_ |= bits;
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        for (int row = 0; row < patch_side; ++row) {
          planes_[byte][half][row] = four_bytes<byte>(rows[row].words + half * id_bytes);
        }
        transpose_bits(planes_[byte][half]);
      }
    }
    if constexpr (byte + 1 < id_bytes) slice<byte + 1>(rows, differences);
  }

  Plane<const Id> ids_;
  int x_;
  int y_;
  u32 corner_id_;
  u32 varying_bits_ = 0;
  u32 planes_[id_bytes][2][8];
};

// Merges the lanes that share the last voter's id into that lane, and says who still has to vote.
// That covers the large regions, where a whole warp would queue on one slot.
template <class Part>
__device__ bool merge_leading_id(u32 voters, Object object, Part& part) {
  const int leader = highest_bit(voters);
  const bool has_vote = (voters >> lane() & 1) != 0;
  const bool follows = object.key() == __shfl_sync(all_lanes, object.key(), leader) && has_vote;
  const Part merged = merge_lanes(all_lanes, follows ? part : Part{});
  if (lane() == leader) part = merged;
  return has_vote && (!follows || lane() == leader);
}

template <class AnyPatch>
__device__ PixelSet foreground_of(const AnyPatch& patch, IdFilter is_object) {
  const PixelSet all = patch.in_image();
  return is_object.has_background ? all.without(patch.pixels_of(is_object.background, all)) : all;
}

struct IdPixels {
  u32 id;
  PixelSet pixels;
};

// Takes one id's pixels out of those that remain.
template <class AnyPatch>
__device__ IdPixels take_id(const AnyPatch& patch, PixelSet& remaining) {
  const u32 id = patch.id_of_last(remaining);
  const PixelSet pixels = patch.pixels_of(id, remaining);
  // None match only if the caller overwrites the mask meanwhile, and that must not hang the GPU.
  remaining = pixels.any() ? remaining.without(pixels) : PixelSet{};
  return {id, pixels};
}

// The whole warp takes the ids out of its patches, one a turn, and calls vote(object,
// part_of(pixels)).
template <class AnyPatch, class PartOf, class Vote>
__device__ void vote_by_id(const AnyPatch& patch, int image, IdFilter is_object, PartOf part_of,
                           Vote vote) {
  PixelSet remaining = foreground_of(patch, is_object);
  for (bool first_turn = true; any_lane(remaining.any()); first_turn = false) {
    const auto [id, pixels] = take_id(patch, remaining);
    auto part = part_of(pixels);
    bool votes = pixels.any() && is_object(id);
    if (first_turn) votes = merge_leading_id(lanes_where(votes), Object(id, image), part);
    if (votes) vote(Object(id, image), part);
  }
}

}  // namespace kernelscope::detail::tables

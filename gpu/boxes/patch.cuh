// A thread's patch of a mask: 16 bytes of each of a few rows, held in registers.
//
// A set of its pixels is one 64-bit mask, row by row, so the bounds and the area of an id come
// from a few bit counts however many pixels it has.
#pragma once

#include "gpu/boxes/bounds.cuh"
#include "gpu/runtime/vectors.cuh"

namespace kernelscope::detail::boxes {

template <class Id>
class Patch {
 public:
  static constexpr int columns = vector_bytes / sizeof(Id);
  static constexpr int rows = sizeof(Id) == 1 ? 4 : 8;

  __device__ Patch(Plane<const Id> ids, int x, int y) : ids_(ids), x_(x), y_(y) {
    const int available = (ids.width - x) * static_cast<int>(sizeof(Id));
    const auto start = [&](int row) { return reinterpret_cast<const u8*>(&ids(x, y + row)); };
    if (has_aligned_rows(ids) && ids.contains(x + columns - 1, y + rows - 1)) {
      for (int row = 0; row < rows; ++row) rows_[row] = load_aligned<1>(start(row));
      return;
    }
    for (int row = 0; row < rows; ++row) {
      if (ids.contains(x, y + row)) prefetch(start(row));
    }
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      rows_[row] = ids.contains(x, y + row) ? load_ragged<1>(start(row), available) : Vector{};
    }
  }

  [[nodiscard]] __device__ u64 in_image() const {
    const int rows_inside = min(ids_.height - y_, rows);
    if (rows_inside <= 0) return 0;
    constexpr u64 first_column = ~u64{0} / ((1U << columns) - 1);
    return low_bits(min(ids_.width - x_, columns)) * (first_column >> (64 - rows_inside * columns));
  }

  [[nodiscard]] __device__ u32 first_id() const { return static_cast<Id>(rows_[0].words[0]); }

  // Registers cannot be indexed, so this reads the pixel again, from the L1 cache.
  [[nodiscard]] __device__ u32 id_of_first(u64 pixels) const {
    const u32 bit = __ffsll(static_cast<long long>(pixels)) - 1;
    return ids_(x_ + bit % columns, y_ + bit / columns);
  }

  [[nodiscard]] __device__ bool is_all(u32 id) const {
    u32 differences = 0;
    for (const Vector& row : rows_) {
      for (const u32 word : row.words) differences |= word ^ id * each_id;
    }
    return differences == 0;
  }

  [[nodiscard]] __device__ u64 pixels_of(u32 id) const {
    u64 pixels = 0;
#pragma unroll
    for (int row = 0; row < rows; ++row) pixels |= u64{matches(rows_[row], id)} << (row * columns);
    return pixels;
  }

  [[nodiscard]] __device__ Bounds bounds_of(u64 pixels) const {
    u32 any_row = static_cast<u32>(pixels) | static_cast<u32>(pixels >> 32);
    for (int shift = 16; shift >= columns; shift /= 2) any_row |= any_row >> shift;
    any_row &= (1U << columns) - 1;
    const u32 first = __ffsll(static_cast<long long>(pixels)) - 1;
    const u32 last = 63 - __clzll(static_cast<long long>(pixels));
    return Bounds::of(x_ + lowest_bit(any_row), y_ + first / columns,
                      x_ + 31 - __clz(static_cast<int>(any_row)), y_ + last / columns,
                      __popcll(pixels));
  }

 private:
  // A 1 in the lowest bit of each id of a word.
  static constexpr u32 each_id = ~0U / static_cast<Id>(~0U);

  // The top bit of each id of the word that equals `id`.
  __device__ static u32 equal_flags(u32 word, u32 id) {
    constexpr u32 top_bits = each_id << (8 * sizeof(Id) - 1);
    const u32 difference = word ^ id * each_id;
    return ~(((difference & ~top_bits) + ~top_bits) | difference) & top_bits;
  }

  __device__ static u32 matches(const Vector& row, u32 id) {
    const auto flags = [&](int i) { return equal_flags(row.words[i], id); };
    if constexpr (sizeof(Id) == 1) {
      return gather_top_bits(flags(0), flags(1)) | gather_top_bits(flags(2), flags(3)) << 8;
    } else if constexpr (sizeof(Id) == 2) {
      return gather_top_bits(__byte_perm(flags(0), flags(1), 0x7531),
                             __byte_perm(flags(2), flags(3), 0x7531));
    } else {
      u32 bits = 0;
      for (int i = 0; i < 4; ++i) bits |= row.words[i] == id ? 1U << i : 0;
      return bits;
    }
  }

  Plane<const Id> ids_;
  int x_;
  int y_;
  Vector rows_[rows];
};

}  // namespace kernelscope::detail::boxes

// Loading a thread's 8x8 patch of a mask into registers, at any alignment.
#pragma once

#include "gpu/device/vectors.cuh"

namespace kernelscope::detail::tables {

constexpr int patch_side = 8;

template <class Id>
struct PatchRows {
  static constexpr int id_bytes = sizeof(Id);
  static constexpr int words_per_row = 2 * id_bytes;
  static constexpr int vectors_per_row = divide_up(words_per_row, 4);
  using Row = Vectors<vectors_per_row>;

  __device__ PatchRows(Plane<const Id> ids, int x, int y) : ids(ids), x(x), y(y) { load(); }

  // Registers cannot be indexed, so both must be known when compiling.
  [[nodiscard]] __device__ u32 at(int column, int row) const {
    const int byte = column * id_bytes;
    return static_cast<Id>(rows[row].words[byte / 4] >> (8 * (byte % 4)));
  }

  Plane<const Id> ids;
  int x;
  int y;
  Row rows[patch_side];

 private:
  // A row of bytes is half a vector.
  static constexpr int chunk_bytes = id_bytes == 1 ? sizeof(uint2) : sizeof(uint4);
  static constexpr int ids_per_chunk = chunk_bytes / id_bytes;

  // Wide ids fill the vectors. Bytes fill only the first `chunks` halves.
  template <int vectors>
  __device__ static Vectors<vectors> load_chunks(const u8* aligned, int chunks) {
    if constexpr (id_bytes > 1) return load_aligned<vectors>(aligned);
    Vectors<vectors> loaded{};
    for (int i = 0; i < chunks; ++i) {
      const uint2 chunk = reinterpret_cast<const uint2*>(aligned)[i];
      loaded.words[2 * i] = chunk.x;
      loaded.words[2 * i + 1] = chunk.y;
    }
    return loaded;
  }

  __device__ void load() {
    const auto start = [&](int row) { return reinterpret_cast<const u8*>(&ids(x, y + row)); };
    const auto holds = [&](int columns) {
      return ids.contains(x + columns - 1, y + patch_side - 1);
    };
    if (has_aligned_rows(ids) && holds(patch_side)) {
      for (int row = 0; row < patch_side; ++row) {
        rows[row] = load_chunks<vectors_per_row>(start(row), 1);
      }
    } else if (holds(patch_side + ids_per_chunk)) {
#pragma unroll
      for (int row = 0; row < patch_side; ++row) {
        const int skip = misalignment(start(row)) % chunk_bytes;
        rows[row] = drop_bytes(load_chunks<vectors_per_row + 1>(start(row) - skip, 2), skip);
      }
    } else {
      load_at_edge();
    }
  }

  // Pixels past the edge repeat those on it, so they add no id.
  __device__ void load_at_edge() {
    for (Row& row : rows) row = {};
    if (!ids.contains(x, y)) return;
    // There are too many loads to have in flight at once, so start their rows from memory first.
    for (int row = 0; row < patch_side; ++row) prefetch(&ids(x, min(y + row, ids.height - 1)));
#pragma unroll
    for (int row = 0; row < patch_side; ++row) {
      const Id* const from = ids.row(min(y + row, ids.height - 1)) + x;
#pragma unroll
      for (int column = 0; column < patch_side; ++column) {
        const int byte = column * id_bytes;
        rows[row].words[byte / 4] |= u32{from[min(column, ids.width - 1 - x)]} << (8 * (byte % 4));
      }
    }
  }
};

}  // namespace kernelscope::detail::tables

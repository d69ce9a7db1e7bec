// Runs of one id, for `bit_runs`.
//
// Two runs of ids may touch with no gap, so a word of bits no longer says where they start or which
// are joined. A warp compares its tile's ids once, and keeps the answers as more words:
//
//   the row above   5 5 0 0 7 7
//   ids             5 5 5 7 0 7
//   pixels          # # # # . #
//   starts          # . . # . #
//   up              # . . . . #     the second 5 is left to the first
//   up_right        . . . # . .
#pragma once

#include "gpu/label/tile_labels.cuh"

namespace kernelscope::detail::label {

// The pixels of a word that must be united with a neighbour, by the rule of pixel_contacts.cuh.
struct alignas(16) IdContacts {
  enum Direction : u8 { left, up_left, up, up_right, directions };

  // The pixel in column x, and its neighbour dx to the right and dy below.
  struct Contact {
    int x;
    int dx;
    int dy;
  };

  [[nodiscard]] __device__ bool any() const {
    return (at[left] | at[up_left] | at[up] | at[up_right]) != 0;
  }

  __device__ Contact take() {
    Contact taken{-1, 0, 0};
#pragma unroll
    for (int way = 0; way < directions; ++way) {
      if (taken.x >= 0 || at[way] == 0) continue;
      taken = {lowest_bit(at[way]), way == left ? -1 : way - up, way == left ? 0 : -1};
      at[way] &= at[way] - 1;
    }
    return taken;
  }

  u32 at[directions];
};

struct IdWord {
  u32 pixels;
  u32 starts;
  IdContacts contacts;
};

struct TileIds : TileLabels {
  explicit TileIds(Arena& arena)
      : TileLabels(arena),
        starts(arena.take<u32>(tiles.words())),
        contacts(arena.take<IdContacts>(tiles.words())) {}

  __device__ void store(u32 word, const IdWord& read) const {
    pixels[word] = read.pixels;
    starts[word] = read.starts;
    contacts[word] = read.contacts;
  }

  u32* starts;
  IdContacts* contacts;
};

// A lane reads a column of the warp's tile, and gets the word of a row.
template <class Id>
__device__ IdWord read_ids(const Job& job, TilePlace tile) {
  const Plane<const Id> ids = job.ids.as<Id>();
  const int x = tile.column * tile_side + thread_column();
  const int top = tile.row * tile_side;
  const auto three_at = [&](int y) {
    const Id* row = ids.row(repeat(y, ids.height));
    return uint3{row[repeat(x - 1, ids.width)], row[repeat(x, ids.width)],
                 row[repeat(x + 1, ids.width)]};
  };

  // There are too many loads to have in flight at once, so start their rows from memory first.
  prefetch(&ids(tile.column * tile_side, repeat(top + thread_column(), ids.height)));
  u32 pixels = 0;
  IdContacts same{};
  uint3 above = three_at(top - 1);
#pragma unroll 8
  for (int row = 0; row < tile_side; ++row) {
    const uint3 own = three_at(top + row);
    const bool is_set = ids.contains(x, top + row) && job.is_object(own.y);
    const auto keep = [&](u32& word, bool holds) {
      const u32 lanes = lanes_where(is_set && holds);
      if (row == thread_column()) word = lanes;
    };
    keep(pixels, true);
    keep(same.at[IdContacts::left], own.y == own.x);
    keep(same.at[IdContacts::up_left], own.y == above.x);
    keep(same.at[IdContacts::up], own.y == above.y);
    keep(same.at[IdContacts::up_right], own.y == above.z);
    above = own;
  }

  // Past the image's edge, the edge was read again. At the sides that makes a diagonal neighbour
  // the one above, which the rule prefers anyway.
  const u32 has_above = top + thread_column() > 0 ? ~0U : 0;
  const u32 diagonal = job.params.connectivity == 8 ? has_above : 0;
  const u32 left = same.at[IdContacts::left] & (tile.column == 0 ? ~1U : ~0U);
  const u32 up_left = same.at[IdContacts::up_left];
  const u32 up = same.at[IdContacts::up];
  return {pixels,
          pixels & (~left | 1),
          {{left & 1, up_left & ~up & ~left & diagonal, up & ~(left & up_left) & has_above,
            same.at[IdContacts::up_right] & ~up & ~(left >> 1) & diagonal}}};
}

}  // namespace kernelscope::detail::label

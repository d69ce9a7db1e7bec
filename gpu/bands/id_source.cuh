// Images of ids as a source of bands, with the same functions as mask_source.cuh.
//
// Loading compares each id only with the one to its left, which gives the runs. The ids of two rows
// are compared later, and only where a run starts.
#pragma once

#include "gpu/bands/band.cuh"
#include "gpu/device/vectors.cuh"
#include "gpu/runtime/ids.hpp"

namespace kernelscope::detail::bands {

// A thread's 32 bytes of a row. Each function gives a bit for each id.
template <class Id>
struct PackedIds {
  static constexpr int count = 2 * vector_bytes / sizeof(Id);

  [[nodiscard]] __device__ u32 changes() const {
    constexpr int id_bits = 8 * sizeof(Id);
    return where_not_zero([&](int i) {
      const u32 before = i > 0 ? ids.words[i - 1] : on_left << (32 - id_bits);
      return ids.words[i] ^ __funnelshift_lc(before, ids.words[i], id_bits);
    });
  }

  [[nodiscard]] __device__ u32 objects(IdFilter is_object) const {
    constexpr u32 most = static_cast<Id>(~0U);
    u32 found = ~0U;
    if (is_object.has_background && is_object.background <= most) {
      found = where_not_zero([&](int i) { return ids.words[i] ^ is_object.background * each_id; });
    }
    if (is_object.largest < most) {
      found &= ~where_not_zero([&](int i) { return ids.words[i] & top_bits; });
    }
    return found;
  }

  Vectors<2> ids;
  u32 on_left;

 private:
  static constexpr u32 each_id = ~0U / static_cast<Id>(~0U);
  static constexpr u32 top_bits = each_id << (8 * sizeof(Id) - 1);

  template <class WordAt>
  __device__ static u32 where_not_zero(WordAt word_at) {
    // Adding all ones to the lower bits carries into the top one, unless they are zeros.
    const auto marks = [&](int i) {
      return (((word_at(i) & ~top_bits) + ~top_bits) | word_at(i)) & top_bits;
    };
    const auto four_marks = [&](int i) {
      return sizeof(Id) == 1 ? marks(i) : __byte_perm(marks(2 * i), marks(2 * i + 1), odd_bytes);
    };
    u32 bits = 0;
#pragma unroll
    for (int i = 0; i < count; i += sizeof(Id) == 4 ? 1 : 8) {
      if constexpr (sizeof(Id) == 4) {
        bits |= word_at(i) != 0 ? 1U << i : 0;
      } else {
        bits |= gather_top_bits(four_marks(i / 4), four_marks(i / 4 + 1)) << i;
      }
    }
    return bits;
  }
};

struct IdSource {
  using Word = IdWord;

  __device__ void load(const Band<Word>& band) const {
    if (ids.bytes == 1) load_as<u8, u32>(band);
    if (ids.bytes == 2) load_as<u16, u16>(band);
    if (ids.bytes == 4) load_as<u32, u8>(band);
  }

  [[nodiscard]] __device__ u32 contacts(Word own, Word above) const {
    const Ways ways = ways_between(own, above);
    return ways.straight | ways.up_left | ways.up_right;
  }

  template <class Visit>
  __device__ void each_pair(Word own, Word above, int image, int2 corner, int x,
                            Visit visit) const {
    const Integers all = ids.image(image);
    const int right = min(corner.x + x, all.plane.width - 1);
    const int left = max(right - 1, 0);
    const Ways ways = ways_between(own, above);
    const auto is_tried = [x](u32 way) { return (way >> x & 1) != 0; };
    const u32 own_id = all(right, corner.y);
    const u32 id_above = all(right, corner.y - 1);
    const u32 own_left = is_tried(ways.up_right) ? all(left, corner.y) : 0;
    const u32 above_left = is_tried(ways.up_left) ? all(left, corner.y - 1) : 0;
    const u32 found = (is_tried(ways.straight) && joins(own_id, id_above, false) ? 1 : 0) |
                      (is_tried(ways.up_left) && joins(own_id, above_left, true) ? 2 : 0) |
                      (is_tried(ways.up_right) && joins(own_left, id_above, true) ? 4 : 0);
    each_bit(found, [&](int way) {
      visit(own.run_at(x) - (way == 2 ? own.starts() >> x & 1 : 0),
            above.run_at(x) - (way == 1 ? above.starts() >> x & 1 : 0));
    });
  }

  [[nodiscard]] __device__ bool are_joined(int image, int2 a, int2 b) const {
    const Integers all = ids.image(image);
    return joins(all(a.x, a.y), all(b.x, b.y), a.x != b.x && a.y != b.y);
  }

  Integers ids;
  IdFilter is_object;
  bool diagonals;                // join objects. The background has the other connectivity.
  bool with_background = false;  // it has runs too, whatever ids it is made of
  Integers copy = {};            // where the ids are stored as they are loaded, if anywhere

 private:
  // Where two runs first lie side by side, at bit x: own pixel x below pixel x, own pixel x below
  // pixel x - 1, or own pixel x - 1 below pixel x. A diagonal counts only if they overlap nowhere.
  struct Ways {
    u32 straight;
    u32 up_left;
    u32 up_right;
  };

  [[nodiscard]] __device__ Ways ways_between(Word own, Word above) const {
    const u32 tries_diagonals = diagonals || with_background ? ~0U : 0;
    const auto ends = [&](Word word) {
      return word.set_on_left() & (word.starts() | ~word.bits) & tries_diagonals;
    };
    return {own.bits & above.bits & (own.starts() | above.starts()), own.starts() & ends(above),
            above.starts() & ends(own)};
  }

  [[nodiscard]] __device__ bool joins(u32 a, u32 b, bool is_diagonal) const {
    return is_object(a) ? a == b && (diagonals || !is_diagonal)
                        : !is_object(b) && !(diagonals && is_diagonal);
  }

  // A thread's ids make a Piece of a word.
  template <class Id, class Piece>
  __device__ void load_as(const Band<Word>& band) const {
    using Packed = PackedIds<Id>;
    constexpr int pieces = sizeof(Id);
    constexpr int batch = 3;  // of loads in flight
    const Plane<const Id> from = ids.as<Id>().image(band.image);
    const int piece = lane() % pieces;
    const int step = block_threads() / pieces;
#pragma unroll 1
    for (int first = thread_rank() / pieces; first < band.word_count; first += batch * step) {
      const auto each = [&](auto take) {
#pragma unroll
        for (int i = 0; i < batch; ++i) {
          const int word = first + i * step;
          const int2 corner = band.corner_of(word);
          if (word < band.word_count) take(i, word, corner.x + piece * Packed::count, corner.y);
        }
      };
      Packed loaded[batch];
      each([&](int i, int /*word*/, int x, int y) {
        loaded[i] = {load_vectors<2>(reinterpret_cast<const u8*>(&from(x, y)),
                                     (from.width - x) * int{sizeof(Id)}),
                     from(repeat(x - 1, from.width), y)};
      });
      each([&](int i, int index, int x, int y) {
        const u32 inside = low_bits(from.width - x);
        const u32 objects = loaded[i].objects(is_object) & inside;
        const u32 after_objects = objects << 1 | (is_object(loaded[i].on_left) ? 1 : 0);
        Word& word = band.words[index];
        reinterpret_cast<Piece*>(&word.bits)[piece] = with_background ? inside : objects;
        reinterpret_cast<Piece*>(&word.changes)[piece] =
            loaded[i].changes() & (objects | after_objects);
        reinterpret_cast<Piece*>(&word.objects)[piece] = objects;
        if (copy.bytes == 0) return;
        Id* const row = const_cast<Id*>(copy.as<Id>().image(band.image).row(y));
#pragma unroll
        for (int half = 0; half < 2; ++half) {
          const int start = x + half * Packed::count / 2;
          store_pixels(as_words(loaded[i].ids.get(half)), row + start, from.width - start);
        }
      });
    }
  }
};

}  // namespace kernelscope::detail::bands

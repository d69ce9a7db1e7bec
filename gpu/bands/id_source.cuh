// Images of ids as a source of bands, with the same functions as mask_source.cuh.
//
// Loading compares each id only with the one to its left, which gives the runs. The ids of two rows
// are compared later, and only where a run starts.
#pragma once

#include "gpu/bands/band.cuh"
#include "gpu/device/halves.cuh"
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
    u32 bits = 0;
#pragma unroll
    for (int i = 0; i < count; i += sizeof(Id) == 1 ? 8 : 4 / sizeof(Id)) {
      if constexpr (sizeof(Id) == 1) {
        bits |= gather_top_bits(marks(i / 4), marks(i / 4 + 1)) << i;
      } else if constexpr (sizeof(Id) == 2) {
        bits += extreme_pair<false, 0xffff>(word_at(i / 2), each_id) << i;
      } else {
        bits |= word_at(i) != 0 ? 1U << i : 0;
      }
    }
    // The second id of each pair has its bit in the high half.
    return sizeof(Id) == 2 ? (bits | bits >> 15) & 0xffff : bits;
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
    const int right = min(corner.x + x, ids.plane.width - 1);
    const Square near = ids.bytes == 1   ? square_at<u8>(image, right, corner.y)
                        : ids.bytes == 2 ? square_at<u16>(image, right, corner.y)
                                         : square_at<u32>(image, right, corner.y);
    const Ways ways = ways_between(own, above);
    const auto is_open = [&](u32 way, u32 a, u32 b, bool is_diagonal) {
      return (way >> x & 1) != 0 && (with_background ? joins(a, b, is_diagonal) : a == b);
    };
    const bool straight = is_open(ways.straight, near.own, near.above, false);
    const bool up_left = is_open(ways.up_left, near.own, near.above_left, true);
    const bool up_right = is_open(ways.up_right, near.left, near.above, true);
    const u32 run = own.run_at(x);
    const u32 touched = above.run_at(x);
    each_bit((straight ? 1 : 0) | (up_left ? 2 : 0) | (up_right ? 4 : 0), [&](int way) {
      visit(run - (way == 2 ? own.starts() >> x & 1 : 0),
            touched - (way == 1 ? above.starts() >> x & 1 : 0));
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
  // A pixel's id, and those of the three before it. The first column stands in for its own left.
  struct Square {
    u32 own;
    u32 left;
    u32 above;
    u32 above_left;
  };

  template <class Id>
  [[nodiscard]] __device__ Square square_at(int image, int x, int y) const {
    const Plane<const Id> all = ids.as<Id>().image(image);
    const Id* const own = all.row(y) + x;
    const Id* const above = all.row(y - 1) + x;
    const int left = x > 0 ? -1 : 0;
    return {*own, own[left], *above, above[left]};
  }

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

// Connected components of a plane of bits, for the `cpu` versions of label, clean and Canny.
//
// The nodes of the union-find are runs of set bits, numbered in raster order, and the lowest
// number of a component is its root. Each share joins its own rows with plain stores; only the
// seams between shares need atomics.
#pragma once

#include <atomic>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "gpu/cpu/row_shares.hpp"

namespace kernelscope::detail::cpu {

// A bit for each pixel, the leftmost lowest. A word of zeros lies on either side of each row.
class BitPlane {
 public:
  explicit BitPlane(Arena& arena)
      : width_(arena.image.width),
        data_(arena.take<u64>((words() + std::size_t{2}) * arena.image.height)) {}

  [[nodiscard]] int words() const { return divide_up(width_, 64); }
  [[nodiscard]] u64* row(int y) const { return data_ + (words() + std::size_t{2}) * y + 1; }

  // Sets row y where the bytes are above the threshold, or where they are not.
  void set_row(auto simd, int y, const u8* bytes, u8 threshold, bool invert = false) const {
    u64* bits = row(y);
    const int whole = width_ / 64;
    const u64 flip = invert ? ~0ULL : 0;
    bits[-1] = bits[words()] = 0;
    for (int i = 0; i < whole; ++i, bytes += 64) {
      bits[i] = bytes_above(simd, bytes, threshold) ^ flip;
    }
    if (whole == words()) return;
    bits[whole] = bits_where(width_ % 64, [=](int x) { return (bytes[x] > threshold) != invert; });
  }

 private:
  int width_;
  u64* data_;
};

// Word i of a row, moved one pixel to the right.
inline u64 moved_right(const u64* row, int i) { return row[i] << 1 | row[i - 1] >> 63; }

inline u64 run_starts(const u64* row, int i) { return row[i] & ~moved_right(row, i); }

// How many of `starts` lie at or before the lowest bit of `at`.
inline u32 starts_up_to(u64 starts, u64 at) { return std::popcount(starts & (at ^ (at - 1))); }

// Calls visit(x) for each set bit of a row.
inline void each_bit(int words, auto word_at, auto visit) {
  for (int i = 0; i < words; ++i) {
    for (u64 rest = word_at(i); rest != 0; rest &= rest - 1) visit(64 * i + std::countr_zero(rest));
  }
}

inline constexpr auto bytes_of_bits = [] {
  std::array<std::array<u8, 8>, 256> table{};
  for (int bits = 0; bits < 256; ++bits) {
    for (int x = 0; x < 8; ++x) table[bits][x] = (bits >> x & 1) != 0 ? 255 : 0;
  }
  return table;
}();

class RunForest {
 public:
  // A node that is no run. It is the root of whatever is joined to it.
  static constexpr u32 anchor = 0;

  // A row has a node more than it can have runs, so that the node before a share's first is no
  // share's run. Runs of bits have gaps between them.
  explicit RunForest(Arena& arena, bool runs_have_gaps = true)
      : bits(arena),
        nodes_a_row_((runs_have_gaps ? divide_up(arena.image.width, 2) : arena.image.width) + 1),
        parents_(take_for_nodes(arena)),
        rows_(arena.take<Runs>(arena.image.height)) {}

  // A value for each node, with room to load a whole vector at the last.
  [[nodiscard]] u32* take_for_nodes(Arena& arena) const {
    return arena.take<u32>(std::size_t{nodes_a_row_} * arena.image.height + 8);
  }

  struct Runs {
    u32 before;  // one less than the first
    u32 last;
  };
  [[nodiscard]] Runs runs_of(int y) const { return rows_[y]; }
  [[nodiscard]] Runs runs_of(Share share) const {
    return {rows_[share.top].before, rows_[share.bottom - 1].last};
  }
  [[nodiscard]] u32* parents() const { return parents_; }

  // Numbers the runs of the share's next row, and joins them to those above within the share.
  void add_row(Share share, int y, bool diagonals) const {
    u32 runs = 0;
    for (int i = 0; i < bits.words(); ++i) runs += std::popcount(run_starts(bits.row(y), i));
    add_runs(share, y, runs, [&](int row, auto visit) { each_contact(row, diagonals, visit); });
  }

  // The same for any runs. contacts(y, visit) names the pairs that join row y to the row above.
  void add_runs(Share share, int y, u32 runs, auto contacts) const {
    const u32 before = y == share.top ? y * nodes_a_row_ : rows_[y - 1].last;
    if (y == share.top) parents_[before] = before;
    rows_[y] = {before, before + runs};
    std::iota(parents_ + before + 1, parents_ + before + runs + 1, before + 1);
    if (y > share.top) contacts(y, [this](u32 a, u32 b) { join(a, b); });
  }

  // The node before a share's first run stands for the anchor until finish(), so that no two
  // threads store to one node.
  void anchor_run(Share share, u32 run) const {
    parents_[root_with_shortcuts(run)] = rows_[share.top].before;
  }

  // Every share calls this after its last row. Then the parent of each of its runs is the root.
  void finish(Share share, bool diagonals) const {
    finish_runs(share, [&](int row, auto visit) { each_contact(row, diagonals, visit); });
  }

  void finish_runs(Share share, auto contacts) const {
    const auto [before, last] = runs_of(share);
    // Parents come first, so one pass reaches the share's own roots and keeps the seams' paths
    // short.
    for (u32 run = before + 1; run <= last; ++run) parents_[run] = parents_[parents_[run]];
    if (share.count == 1) return;

    parents_[before] = anchor;
    wait_for_team();
    if (share.top > 0) contacts(share.top, [this](u32 a, u32 b) { join_shared(a, b); });
    wait_for_team();
    for (u32 run = before + 1; run <= last; ++run) {
      shared(run).store(shared_root(shared(run).load(relaxed)), relaxed);
    }
  }

  // Writes row y as 0 or 255. mix(i, kept) gives word i, from its runs for which keeps(root).
  void paint_row(Plane<u8> output, int y, auto keeps, auto mix) const {
    const u64* words = bits.row(y);
    const u32* root = parents_ + rows_[y].before;
    write_in_pieces<64>(output.row(y), output.width, [&](int x, u8* to) {
      const int i = x / 64;
      const u64 word = words[i];
      // A run that goes on from the last word is met a second time.
      root -= word & words[i - 1] >> 63;
      u64 kept_starts = 0;
      for (u64 starts = word & ~(word << 1); starts != 0; starts &= starts - 1) {
        kept_starts |= starts & -starts & -u64{keeps(*++root)};
      }
      // Adding a run's first bit carries through the run and clears it.
      const u64 mixed = mix(i, word & ~(word + kept_starts));
      for (int bit = 0; bit < 64; bit += 8) {
        std::memcpy(to + bit, &bytes_of_bits[mixed >> bit & 255], 8);
      }
    });
  }

  BitPlane bits;

 private:
  static constexpr auto relaxed = std::memory_order_relaxed;

  // Two runs first touch where the later of them starts. There each is the last to have started
  // in its row, so counting starts names both.
  void each_contact(int y, bool diagonals, auto visit) const {
    const u64* upper = bits.row(y - 1);
    const u64* lower = bits.row(y);
    const u64 diagonal = diagonals ? ~0ULL : 0;
    u32 upper_run = rows_[y - 1].before;
    u32 lower_run = rows_[y].before;
    for (int i = 0, words = bits.words(); i < words; ++i) {
      const u64 upper_starts = run_starts(upper, i);
      const u64 lower_starts = run_starts(lower, i);
      u64 contacts = (lower_starts & (upper[i] | (moved_right(upper, i) & diagonal))) |
                     (upper_starts & (lower[i] | (moved_right(lower, i) & diagonal)));
      for (; contacts != 0; contacts &= contacts - 1) {
        visit(upper_run + starts_up_to(upper_starts, contacts),
              lower_run + starts_up_to(lower_starts, contacts));
      }
      upper_run += std::popcount(upper_starts);
      lower_run += std::popcount(lower_starts);
    }
  }

  // Within one share.
  void join(u32 a, u32 b) const {
    if (parents_[a] == parents_[b]) return;
    const u32 root_a = root_with_shortcuts(a);
    const u32 root_b = root_with_shortcuts(b);
    const u32 root = std::min(root_a, root_b);
    if (root_a != root_b) parents_[std::max(root_a, root_b)] = root;
    parents_[a] = parents_[b] = root;
  }

  // A root is nearly always within two steps, and taking both is cheaper than a branch.
  [[nodiscard]] u32 root_with_shortcuts(u32 node) const {
    u32 root = parents_[parents_[node]];
    while (parents_[root] != root) root = parents_[root] = parents_[parents_[root]];
    return root;
  }

  [[nodiscard]] std::atomic_ref<u32> shared(u32 node) const {
    return std::atomic_ref(parents_[node]);
  }

  [[nodiscard]] u32 shared_root(u32 node) const {
    for (u32 parent = 0; (parent = shared(node).load(relaxed)) != node;) node = parent;
    return node;
  }

  // Halves the path as it climbs. Any ancestor is a right parent, whichever thread stores last.
  [[nodiscard]] u32 shared_root_with_shortcuts(u32 node) const {
    for (u32 parent = 0; (parent = shared(node).load(relaxed)) != node;) {
      const u32 grandparent = shared(parent).load(relaxed);
      if (grandparent != parent) shared(node).store(grandparent, relaxed);
      node = grandparent;
    }
    return node;
  }

  void join_shared(u32 a, u32 b) const {
    while ((a = shared_root_with_shortcuts(a)) != (b = shared_root_with_shortcuts(b))) {
      if (a < b) std::swap(a, b);
      if (u32 still_root = a; shared(a).compare_exchange_weak(still_root, b, relaxed)) return;
    }
  }

  u32 nodes_a_row_;
  u32* parents_;
  Runs* rows_;
};

}  // namespace kernelscope::detail::cpu

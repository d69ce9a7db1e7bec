// What the `cpu` versions of boxes and measure share: runs of one id, and the threads' hash table.
#pragma once

#include <atomic>
#include <bit>
#include <climits>
#include <thread>

#include "gpu/cpu/row_shares.hpp"
#include "gpu/tables/job.hpp"

namespace kernelscope::detail::tables {

// Calls visit(id, first, end) for each run of equal ids.
template <class Id>
void each_run(auto simd, const Id* row, int width, auto visit) {
  constexpr int piece = 64 / sizeof(Id);
  constexpr u64 first_bytes = ~0ULL / ((1U << sizeof(Id)) - 1);
  int first = 0;
  const auto end_run = [&](int end) {
    visit(row[first], first, end);
    first = end;
  };
  int x = 1;
  for (; x + piece <= width; x += piece) {
    const auto* bytes = reinterpret_cast<const u8*>(row + x);
    u64 changes = cpu::bytes_differing(simd, bytes, bytes - sizeof(Id));
    if (sizeof(Id) > 1) changes |= changes >> 1;
    if (sizeof(Id) > 2) changes |= changes >> 2;
    for (changes &= first_bytes; changes != 0; changes &= changes - 1) {
      end_run(x + std::countr_zero(changes) / static_cast<int>(sizeof(Id)));
    }
  }
  for (; x < width; ++x) {
    if (row[x] != row[x - 1]) end_run(x);
  }
  end_run(width);
}

// A thread keeps the objects that it is in the midst of in a cache of this many entries.
constexpr u32 cache_bits = 12;

template <class Id>
constexpr u32 cache_entries = 1U << std::min<u32>(cache_bits, 8 * sizeof(Id));

template <class Id>
u32 cache_entry_of(u32 id) {
  return (id ^ id >> cache_bits ^ id >> 2 * cache_bits) % cache_entries<Id>;
}

// Each share starts elsewhere, so that they seldom merge into one row at once.
template <class Id>
void each_cache_entry(cpu::Share share, auto visit) {
  constexpr u32 entries = cache_entries<Id>;
  for (u32 i = 0; i < entries; ++i) visit((i + share.index * entries / share.count) % entries);
}

// A box that holds no pixel yet.
inline Box empty_box(u32 id) { return {id, INT_MAX, INT_MAX, 0, 0, 0}; }

// For rows that come from the top down.
inline void add_run(Box& box, int first, int end, int y) {
  box = {box.id, std::min(box.x0, first), std::min(box.y0, y), std::max(box.x1, end - 1),
         y,      box.area + (end - first)};
}

template <class T>
void move_to(T& bound, T value, auto is_beyond) {
  const std::atomic_ref shared(bound);
  for (T known = shared.load(); is_beyond(value, known);) {
    if (shared.compare_exchange_weak(known, value)) return;
  }
}

// From an id to its row.
class SharedTable {
 public:
  explicit SharedTable(Arena& arena)
      : slot_count_(std::bit_ceil(2 * std::min<u64>(arena.capacity, arena.image.pixels()))),
        slots_(arena.take<u32>(slot_count_)) {}

  // Calls scan(simd, share, ids) on each thread, once the table is empty.
  void fill(const Job& job, auto scan) {
    slot_count_ = std::min(slot_count_, u64{2} << 8 * job.ids.bytes);
    *job.count = 0;
    cpu::in_shares(job.ids.plane.size(), [&](cpu::Share share, auto simd) {
      std::fill(slots_ + slot_count_ * share.index / share.count,
                slots_ + slot_count_ * (share.index + 1) / share.count, empty);
      wait_for_team();
      job.ids.typed([&](auto ids) { scan(simd, share, ids); });
    });
  }

  // Adds part of an object to the results, and calls also(row, is_new) for the rest of its row.
  // After an overflow nothing matters, and a slot that found no room stays claimed.
  [[gnu::noinline]] void publish(const Job& job, const Box& part, auto also) const {
    if (part.area == 0 || !job.is_object(part.id)) return;
    const std::atomic_ref count(*job.count);
    u64 at = u64{part.id * 2654435769U} * slot_count_ >> 32;
    while (count.load(std::memory_order_relaxed) <= job.capacity) {
      const std::atomic_ref slot(slots_[at]);
      u32 entry = slot.load();
      if (entry == empty && slot.compare_exchange_strong(entry, claimed)) {
        const u32 row = count++;
        if (row >= job.capacity) return;
        job.boxes[row] = part;
        also(row, true);
        return slot.store(row + 1, std::memory_order_release);
      }
      if (entry == claimed) {
        std::this_thread::yield();
      } else if (job.boxes[entry - 1].id == part.id) {
        merge(part, job.boxes[entry - 1]);
        return also(entry - 1, false);
      } else {
        at = (at + 1) & (slot_count_ - 1);
      }
    }
  }

 private:
  static constexpr u32 empty = 0;
  static constexpr u32 claimed = ~0U;

  static void merge(const Box& part, Box& whole) {
    move_to(whole.x0, part.x0, std::less{});
    move_to(whole.y0, part.y0, std::less{});
    move_to(whole.x1, part.x1, std::greater{});
    move_to(whole.y1, part.y1, std::greater{});
    std::atomic_ref(whole.area) += part.area;
  }

  u64 slot_count_;
  u32* slots_;  // empty, claimed, or one more than a row
};

}  // namespace kernelscope::detail::tables

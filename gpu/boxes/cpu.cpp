// Boxes on the CPU, a run at a time.
//
// Comparing a row with itself, one id further on, finds the ends of its runs 64 bytes at a time.
// A run stretches its box in a small cache that belongs to the thread, and only a box that leaves
// the cache meets the other threads, in a hash table. It gains little on noise, where every pixel
// is a run.
#include <atomic>
#include <bit>
#include <climits>
#include <thread>

#include "gpu/boxes/job.hpp"
#include "gpu/runtime/cpu_bands.hpp"

namespace kernelscope::detail::boxes {
namespace {

using namespace detail::cpu;

constexpr u32 cache_bits = 12;
using Cache = std::array<Box, 1 << cache_bits>;

struct Scratch {
  explicit Scratch(Arena& arena)
      : slot_count(std::bit_ceil(2 * std::min<u64>(arena.capacity, arena.image.pixels()))),
        slots(arena.take<u32>(slot_count)),
        caches(arena.take<Cache>(most_bands(arena.image))) {}

  u64 slot_count;
  u32* slots;  // empty, claimed, or one more than a box's index
  Cache* caches;
};

constexpr u32 empty = 0;
constexpr u32 claimed = ~0U;

void move_to(int& bound, int value, auto is_beyond) {
  const std::atomic_ref shared(bound);
  for (int known = shared.load(); is_beyond(value, known);) {
    if (shared.compare_exchange_weak(known, value)) return;
  }
}

void merge(const Box& part, Box& whole) {
  move_to(whole.x0, part.x0, std::less{});
  move_to(whole.y0, part.y0, std::less{});
  move_to(whole.x1, part.x1, std::greater{});
  move_to(whole.y1, part.y1, std::greater{});
  std::atomic_ref(whole.area) += part.area;
}

// Adds part of an object to the results. After an overflow nothing matters, and a slot that
// found no room stays claimed.
[[gnu::noinline]] void publish(const Job& job, const Scratch& scratch, const Box& part) {
  if (part.area == 0 || !job.is_object(part.id)) return;
  const std::atomic_ref count(*job.count);
  u64 at = u64{part.id * 2654435769U} * scratch.slot_count >> 32;
  while (count.load(std::memory_order_relaxed) <= job.capacity) {
    const std::atomic_ref slot(scratch.slots[at]);
    u32 entry = slot.load();
    if (entry == empty && slot.compare_exchange_strong(entry, claimed)) {
      const u32 index = count++;
      if (index >= job.capacity) return;
      job.boxes[index] = part;
      return slot.store(index + 1, std::memory_order_release);
    }
    if (entry == claimed) {
      std::this_thread::yield();
    } else if (job.boxes[entry - 1].id == part.id) {
      return merge(part, job.boxes[entry - 1]);
    } else {
      at = (at + 1) & (scratch.slot_count - 1);
    }
  }
}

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
    u64 changes = bytes_differing(simd, bytes, bytes - sizeof(Id));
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

// The background is cached like any id, because testing for it would be a branch at every run.
template <class Id>
void scan_band(auto simd, const Job& job, const Scratch& scratch, Band band, Plane<const Id> ids) {
  constexpr u32 entries = 1U << std::min<u32>(cache_bits, 8 * sizeof(Id));
  Box* cache = scratch.caches[band.index].data();
  std::fill_n(cache, entries, Box{0, INT_MAX, INT_MAX, 0, 0, 0});
  for (int y = band.top; y < band.bottom; ++y) {
    each_run(simd, ids.row(y), ids.width, [&](u32 id, int first, int end) {
      Box& box = cache[(id ^ id >> cache_bits ^ id >> 2 * cache_bits) % entries];
      if (box.id != id) [[unlikely]] {
        publish(job, scratch, box);
        box = {id, first, y, first, y, 0};
      }
      box = {id, std::min(box.x0, first), std::min(box.y0, y), std::max(box.x1, end - 1),
             y,  box.area + (end - first)};
    });
  }
  // Each band starts elsewhere, so that they seldom merge into one box at once.
  for (u32 i = 0; i < entries; ++i) {
    const Box& box = cache[(i + band.index * entries / band.count) % entries];
    if (box.area != 0) publish(job, scratch, box);
  }
}

void run(const Job& job, const Context& context) {
  auto scratch = context.scratch<Scratch>();
  scratch.slot_count = std::min(scratch.slot_count, u64{2} << 8 * job.bytes_per_id);
  *job.count = 0;
  in_bands(context.image, [&](Band band, auto simd) {
    std::fill(scratch.slots + scratch.slot_count * band.index / band.count,
              scratch.slots + scratch.slot_count * (band.index + 1) / band.count, empty);
    wait_for_all_bands();
    job.with_typed_ids([&](auto ids) { scan_band(simd, job, scratch, band, ids); });
  });
}

}  // namespace

Rung<Job> cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads skip along runs of one id, and keep their boxes in a small cache."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::boxes

// Boxes on the CPU, a run at a time.
//
// Comparing a row with itself, one id further on, finds the ends of its runs 64 bytes at a time.
// A run stretches its box in a small cache that belongs to the thread, and only a box that leaves
// the cache meets the other threads, in a hash table. It gains little on noise, where every pixel
// is a run.
#include "gpu/boxes/job.hpp"
#include "gpu/tables/cpu_table.hpp"

namespace kernelscope::detail::boxes {
namespace {

using namespace tables;

using namespace detail::cpu;

using Cache = std::array<Box, 1 << cache_bits>;

struct Scratch {
  explicit Scratch(Arena& arena)
      : table(arena), caches(arena.take<Cache>(most_shares(arena.image))) {}

  SharedTable table;
  Cache* caches;
};

// The background is cached like any id, because testing for it would be a branch at every run.
template <class Id>
void scan_share(auto simd, const Job& job, const Scratch& scratch, Share share,
                Plane<const Id> ids) {
  const auto publish = [&](const Box& box) {
    if (box.area != 0) scratch.table.publish(job, box, [](u32 /*row*/, bool /*is_new*/) {});
  };
  Box* cache = scratch.caches[share.index].data();
  std::fill_n(cache, cache_entries<Id>, empty_box(0));
  for (int y = share.top; y < share.bottom; ++y) {
    each_run(simd, ids.row(y), ids.width, [&](u32 id, int first, int end) {
      Box& box = cache[cache_entry_of<Id>(id)];
      if (box.id != id) [[unlikely]] {
        publish(box);
        box = empty_box(id);
      }
      add_run(box, first, end, y);
    });
  }
  each_cache_entry<Id>(share, [&](u32 entry) { publish(cache[entry]); });
}

void run(const Job& job, const Context& context) {
  auto scratch = context.scratch<Scratch>();
  scratch.table.fill(
      job, [&](auto simd, Share share, auto ids) { scan_share(simd, job, scratch, share, ids); });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads skip along runs of one id, and keep their boxes in a small cache."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::boxes

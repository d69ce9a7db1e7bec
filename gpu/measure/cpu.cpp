// Measure on the CPU, a run at a time.
//
// A run's sums of coordinates have closed forms, and its outline follows from how much of the row
// above holds its id. Runs gather in a small cache that belongs to the thread, as in boxes. It
// gains little on noise, where every pixel is a run.
#include "gpu/measure/job.hpp"
#include "gpu/tables/cpu_table.hpp"

namespace kernelscope::detail::measure {
namespace {

using namespace detail::cpu;
using namespace tables;

struct Part {
  Box box;
  Sums sums;
};

using Cache = std::array<Part, 1 << cache_bits>;

struct Scratch {
  explicit Scratch(Arena& arena)
      : table(arena), caches(arena.take<Cache>(most_shares(arena.image))) {}

  SharedTable table;
  Cache* caches;
};

struct Run {
  int first;
  int end;
  int y;
};

// 0 + 1 + 4 and so on, for `count` terms. One of the three factors is a multiple of 3.
u64 sum_of_squares(u64 count) {
  const u64 pairs = count * (count - 1) / 2;
  return pairs % 3 == 0 ? pairs / 3 * (2 * count - 1) : pairs * ((2 * count - 1) / 3);
}

void add_coordinates(Sums& sums, Run run) {
  const u64 length = run.end - run.first;
  const u64 y = run.y;
  const u64 x = length * (run.first + run.end - 1) / 2;
  sums.x += x;
  sums.y += length * y;
  sums.xx += sum_of_squares(run.end) - sum_of_squares(run.first);
  sums.yy += length * y * y;
  sums.xy += x * y;
}

// Each pixel has four of either, and a pair of neighbours in the object hides two.
template <class Id>
void add_outline(Sums& sums, Plane<const Id> ids, Run run) {
  const u64 length = run.end - run.first;
  u32 pairs_up = 0;
  u32 pairs_across = 0;
  if (run.y > 0) {
    const Id id = ids(run.first, run.y);
    const Id* above = ids.row(run.y - 1);
    for (int x = run.first; x < run.end; ++x) pairs_up += above[x] == id ? 1 : 0;
    const auto holds = [&](int x) { return x >= 0 && x < ids.width && above[x] == id ? 1 : 0; };
    pairs_across = 2 * pairs_up + holds(run.first - 1) - holds(run.first) + holds(run.end) -
                   holds(run.end - 1);
  }
  sums.sides += 4 * length - 2 * (length - 1 + pairs_up);
  sums.corners += 4 * length - 2 * u64{pairs_across};
}

template <class Value>
void add_intensity(Sums& sums, const Value* row, Run run) {
  u64 total = 0;
  u64 squares = 0;
  Value least = row[run.first];
  Value most = least;
  for (int x = run.first; x < run.end; ++x) {
    total += row[x];
    squares += u64{row[x]} * row[x];
    least = std::min(least, row[x]);
    most = std::max(most, row[x]);
  }
  sums.intensity += total;
  sums.squares += squares;
  sums.min = std::min<u32>(sums.min, least);
  sums.max = std::max<u32>(sums.max, most);
}

void publish(const Job& job, const SharedTable& table, const Part& part) {
  if (part.box.area == 0) return;
  table.publish(job, part.box, [&](u32 row, bool is_new) {
    Sums& whole = job.sums[row];
    if (is_new) {
      whole = part.sums;
      return;
    }
    each_total(whole, part.sums,
               [](std::uint64_t& total, std::uint64_t more) { std::atomic_ref(total) += more; });
    move_to(whole.min, part.sums.min, std::less{});
    move_to(whole.max, part.sums.max, std::greater{});
  });
}

template <class Id>
void scan_share(auto simd, const Job& job, const Scratch& scratch, Share share,
                Plane<const Id> ids) {
  const Sums empty = job.intensity.bytes != 0 ? no_sums : Sums{};
  Part* cache = scratch.caches[share.index].data();
  std::fill_n(cache, cache_entries<Id>, Part{empty_box(0), empty});
  for (int y = share.top; y < share.bottom; ++y) {
    each_run(simd, ids.row(y), ids.width, [&](u32 id, int first, int end) {
      if (!job.is_object(id)) return;
      Part& part = cache[cache_entry_of<Id>(id)];
      if (part.box.id != id) [[unlikely]] {
        publish(job, scratch.table, part);
        part = {empty_box(id), empty};
      }
      const Run run{first, end, y};
      add_run(part.box, first, end, y);
      add_coordinates(part.sums, run);
      add_outline(part.sums, ids, run);
      if (job.intensity.bytes == 1) add_intensity(part.sums, job.intensity.plane.row(y), run);
      if (job.intensity.bytes == 2) add_intensity(part.sums, job.intensity.as<u16>().row(y), run);
    });
  }
  each_cache_entry<Id>(share, [&](u32 entry) { publish(job, scratch.table, cache[entry]); });
}

void run(const Job& job, const Context& context) {
  auto scratch = context.scratch<Scratch>();
  scratch.table.fill(
      job, [&](auto simd, Share share, auto ids) { scan_share(simd, job, scratch, share, ids); });
}

}  // namespace

Rung cpu() {
  return {{.memory = Memory::host,
           .summary = "Threads take a run of one id at a time, whose sums have closed forms."},
          run,
          reserve<Scratch>};
}

}  // namespace kernelscope::detail::measure

// The probes that count a kernel's instructions and accesses.
#include "app/trace/probes/thread.cuh"

extern "C" {
__constant__ kernelscope::trace::Control ks_control;
}

namespace kernelscope::trace {
namespace {

__device__ u32 lane() { return thread_rank() % warp_lanes; }
__device__ u32 warp() { return thread_rank() / warp_lanes; }

__device__ u32 lanes_below() { return (1U << lane()) - 1; }
__device__ bool leads(u32 lanes) { return (lanes & lanes_below()) == 0; }
__device__ u32 vote(u32 lanes, bool holds) { return __ballot_sync(lanes, static_cast<int>(holds)); }

// A bit for the first lane that has each value.
template <class Value>
__device__ u32 firsts(u32 lanes, Value value) {
  return vote(lanes, leads(__match_any_sync(lanes, value)));
}

struct Outcome {
  int cost;
  int ideal;
  u32 colliding;  // lanes of an atomic whose address an earlier one has
  u32 waiting;
  Cause cause;
};

// Half a row, or more than any step if the address is in no image.
__device__ Address far_step(Address address) {
  for (int i = 0; i < ks_control.image_count; ++i) {
    const Watched& image = ks_control.images[i];
    if (address >= image.begin && address < image.end) return image.pitch / 2;
  }
  return ~Address{0};
}

// By the steps from each lane's address to the next's.
__device__ Cause cause_of(u32 lanes, Address address, u32 bytes) {
  const u32 followers = lanes & (lanes - 1);
  const int previous = leads(lanes) ? static_cast<int>(lane()) : 31 - __clz(lanes & lanes_below());
  const Address before = __shfl_sync(lanes, address, previous);
  const Address step = address > before ? address - before : before - address;
  const u32 jumping = vote(lanes, step >= far_step(address));
  // Rows are few, where scattered lanes nearly all jump.
  if (jumping != 0 && 2 * __popc(jumping) <= __popc(followers) + 1) return Cause::rows;
  if (vote(lanes, step > bytes) == 0) return Cause::misaligned;
  // The first lane has no step, which is one more value.
  if (__popc(firsts(lanes, step)) != 2) return Cause::scattered;
  return jumping != 0 ? Cause::column : Cause::strided;
}

// Accesses are aligned to their size, so a lane's lies in one sector and overlaps no other's.
__device__ Outcome weigh_global(u32 lanes, Access access, u32 bytes, Address address) {
  const u32 distinct = firsts(lanes, address);
  const int cost = __popc(firsts(lanes, address / sector_bytes));
  const int ideal = (__popc(distinct) * static_cast<int>(bytes) + sector_bytes - 1) / sector_bytes;
  const u32 colliding = access == Access::atomic ? lanes & ~distinct : 0;
  return {cost, ideal, colliding, colliding,
          cost > ideal ? cause_of(lanes, address, bytes) : Cause{}};
}

__device__ bool pairs_agree(u32 lanes, u32 address, u32 distance) {
  const u32 partner = lane() ^ distance;
  const bool takes_part = (lanes >> partner & 1U) != 0;
  const u32 theirs = __shfl_sync(lanes, address, static_cast<int>(takes_part ? partner : lane()));
  return vote(lanes, theirs != address) == 0;
}

// A wavefront serves one word of each bank, to any number of lanes. Accesses of 8 or 16 bytes go
// by half or quarter warps, or by twice that where neighbouring lanes want the same.
__device__ Outcome weigh_shared(u32 lanes, Access access, u32 bytes, u32 address) {
  const u32 unit = max(bytes, u32{bank_bytes});
  const u32 units_across = banks * bank_bytes / unit;
  const bool is_atomic = access == Access::atomic;
  const bool merges = unit > bank_bytes && !is_atomic &&
                      (pairs_agree(lanes, address, 1) || pairs_agree(lanes, address, 2));
  const u32 group = lane() >> (__ffs(units_across) - (merges ? 0 : 1));
  const u32 slot = address >> (__ffs(unit) - 1);
  const u32 fetching = is_atomic ? lanes : firsts(lanes, slot * warp_lanes + group);
  const u32 same_bank = __match_any_sync(lanes, (slot & (units_across - 1)) * warp_lanes + group);
  const u32 turn = (fetching >> lane() & 1U) * __popc(same_bank & fetching & lanes_below());
  return {__popc(firsts(lanes, turn * warp_lanes + group)), __popc(firsts(lanes, group)),
          is_atomic ? lanes & ~firsts(lanes, address) : 0, vote(lanes, turn > 0),
          Cause::bank_conflict};
}

// Not atomicAdd: a function with an `atom` in it yields. The lanes that wait for a branch to end
// then go on without the rest, so a warp makes more requests than it would untraced, and lanes from
// different accesses can meet in a probe and wait for each other for ever.
__device__ void add(Count& total, Count more) {
  if (more != 0) asm volatile("red.global.add.u64 [%0], %1;" ::"l"(&total), "l"(more));
}

__device__ void lower(Count& least, Count other) {
  asm volatile("red.global.min.u64 [%0], %1;" ::"l"(&least), "l"(other));
}

__device__ Counters& counters_of(u32 site) {
  const u32 replica = (blockIdx.x + 5 * blockIdx.y) % Control::replicas;
  return ks_control.counters[replica * ks_control.sites + site];
}

__device__ Counters& count_request(u32 site, u32 lanes) {
  Counters& counters = counters_of(site);
  add(counters.requests, 1);
  add(counters.idle_lanes, warp_lanes - __popc(lanes));
  return counters;
}

__device__ void heat(Metric metric, Count more) {
  if (ks_control.heat == nullptr) return;
  const u32 row = block_row() >> ks_control.heat_shift_y;
  const u32 cell = row * ks_control.heat_columns + (blockIdx.x >> ks_control.heat_shift_x);
  add(ks_control.heat[cell][static_cast<int>(metric)], more);
}

__device__ void count(u32 site, u32 lanes, Space space, Access access, const Outcome& outcome) {
  if (!leads(lanes)) return;
  Counters& counters = count_request(site, lanes);
  add(counters.ideal, outcome.ideal);
  add(counters.excess[static_cast<int>(outcome.cause)], outcome.cost - outcome.ideal);
  add(counters.collisions, __popc(outcome.colliding));
  heat(space == Space::global ? Metric::sectors : Metric::wavefronts, outcome.cost);
  if (access == Access::atomic) heat(Metric::atomics, __popc(lanes));
}

__device__ void follow(u32 site, u32 lanes, Address address, const Outcome& outcome) {
  Log& log = *ks_control.log;
  u32 index = leads(lanes) ? log.requests++ : 0;  // only one warp comes here
  index = __shfl_sync(lanes, index, __ffs(static_cast<int>(lanes)) - 1);
  if (index >= Log::capacity) return;
  Request& request = log.kept[index];
  request.addresses[lane()] = address;
  if (!leads(lanes)) return;
  request.site = site;
  request.lanes = lanes;
  request.waiting = outcome.waiting;
  request.cost = outcome.cost;
  request.ideal = outcome.ideal;
}

__device__ void find(Access access, u32 bytes, Address address) {
  for (int i = 0; i < ks_control.image_count; ++i) {
    const Watched& image = ks_control.images[i];
    if (image.pixel - address >= bytes) continue;
    const Tie tie = access == Access::load ? image.read : image.written;
    lower(ks_control.log->finding,
          static_cast<Count>(tie) << Finding::tie_shift |
              Count{block() != ks_control.block} << Finding::other_block_shift |
              Count{warp() != ks_control.warp} << Finding::other_warp_shift |
              block() << Finding::block_shift | warp());
  }
}

__device__ u32 scrambled(Address value) {
  return static_cast<u32>(value * 0x9e3779b97f4a7c15ULL >> 32);
}

// Puts the item in its place in the table, and says whether another was there. Neighbours lie
// together, and pages are scattered so that no two buffers keep pushing each other out. An exchange
// would yield, so the store follows the load without waiting for it.
__device__ bool misses(u32* table, u32 places, Address item, u32 salt = 0) {
  constexpr u32 page = 64;
  const u32 tag = scrambled(item / page + (Address{salt} << 40)) | 1U;
  u32* const place = &table[(tag % places + item % page) % places];
  u32 found = 0;
  asm volatile("ld.global.L1::no_allocate.u32 %0, [%1];" : "=r"(found) : "l"(place));
  asm volatile("st.global.L1::no_allocate.u32 [%0], %1;" ::"l"(place), "r"(tag));
  return found != tag;
}

// Stores and atomics always go on to the L2 cache, and what they change reaches DRAM once.
__device__ void look_up(u32 site, u32 lanes, Access access, u32 bytes, Address address) {
  const Caches& caches = ks_control.caches;
  const Address sector = address / sector_bytes;
  const Address burst = address / dram_burst_bytes;
  const Address line = address / cache_line_bytes;
  const u32 cache_lines = firsts(lanes, line);
  const int bank_turns = weigh_shared(lanes, Access::load, bytes, static_cast<u32>(address)).cost;
  u32 atomic_turns = 0;
  if (access == Access::atomic) {
    const u32 rank = __popc(__match_any_sync(lanes, address) & lanes_below());
    atomic_turns = firsts(lanes, sector * warp_lanes + rank);
    const u32 in_line = __match_any_sync(lanes, line);
    if (leads(in_line))
      add(caches.atomics[scrambled(line) % Caches::atomic_buckets], __popc(atomic_turns & in_line));
  }
  bool reaches_l2 = leads(__match_any_sync(lanes, sector));
  if (reaches_l2 && access == Access::load) {
    const std::size_t own = multiprocessor() % caches.multiprocessors;
    reaches_l2 =
        misses(caches.l1 + own * caches.l1_sectors, caches.l1_sectors, sector, caches.launch);
  }
  const u32 l2_sectors = vote(lanes, reaches_l2);
  const bool asks = leads(__match_any_sync(lanes, burst) & l2_sectors) && reaches_l2;
  const u32 fetched =
      vote(lanes, asks && misses(caches.l2, caches.l2_bursts, burst) && access != Access::store);
  const u32 written = vote(
      lanes, asks && access != Access::load && misses(caches.l2_written, caches.l2_bursts, burst));
  if (!leads(lanes)) return;
  Traffic& traffic = counters_of(site).traffic;
  add(traffic.cache_lines, __popc(cache_lines));
  add(traffic.bank_turns, bank_turns);
  add(traffic.atomic_turns, __popc(atomic_turns));
  add(traffic.l2_sectors, __popc(l2_sectors));
  add(traffic.dram_bursts, __popc(fetched) + __popc(written));
  add(traffic.l2_requests, l2_sectors != 0 ? 1 : 0);
  add(traffic.dram_requests, fetched != 0 ? 1 : 0);
}

// Every lane that reaches the access comes here, and all leave together, as they would have.
template <Space space>
__device__ void probe(u32 site, Access access, u32 bytes, Address address, bool takes_part) {
  const u32 present = __activemask();
  const u32 lanes = vote(present, takes_part);
  if (takes_part && ks_control.pass == Pass::find) {
    if (space == Space::global) find(access, bytes, address);
  } else if (takes_part) {
    const Outcome outcome = space == Space::global
                                ? weigh_global(lanes, access, bytes, address)
                                : weigh_shared(lanes, access, bytes, static_cast<u32>(address));
    if (space == Space::global && ks_control.pass == Pass::count)
      look_up(site, lanes, access, bytes, address);
    if (space == Space::shared && access == Access::atomic && ks_control.pass == Pass::count) {
      const int turns = weigh_shared(lanes, Access::load, bytes, static_cast<u32>(address)).cost;
      if (leads(lanes)) add(counters_of(site).traffic.bank_turns, turns);
    }
    ks_control.pass == Pass::count ? count(site, lanes, space, access, outcome)
                                   : follow(site, lanes, address, outcome);
  }
  __syncwarp(present);
}

}  // namespace

extern "C" {

// For this warp: 0 to call no probe, 1 for those of global and shared accesses, and 2 for all.
__device__ __noinline__ u32 ks_interest() {
  if (ks_control.pass == Pass::find) return 1;
  if (ks_control.pass == Pass::count) return block() % ks_control.stride == 0 ? 2 : 0;
  return block() == ks_control.block && warp() == ks_control.warp ? 1 : 0;
}

__device__ __noinline__ void ks_stretch(u32 site, u32 instructions) {
  const u32 present = __activemask();
  if (leads(present)) {
    u32& warps = count_request(site, present).warps;
    if ((warps >> warp() & 1U) == 0)
      asm volatile("red.global.or.b32 [%0], %1;" ::"l"(&warps), "r"(1U << warp()));
    heat(Metric::instructions, instructions);
  }
  __syncwarp(present);
}

__device__ __noinline__ void ks_global(u32 site, u32 access, u32 bytes, Address address, u32 on) {
  probe<Space::global>(site, static_cast<Access>(access), bytes, address, on != 0);
}

__device__ __noinline__ void ks_shared(u32 site, u32 access, u32 bytes, Address address, u32 on) {
  probe<Space::shared>(site, static_cast<Access>(access), bytes, static_cast<u32>(address),
                       on != 0);
}

// Local and constant memory serve one word of a thread's own, or one address, at a time.
__device__ __noinline__ void ks_distinct(u32 site, Address address, u32 on) {
  const u32 present = __activemask();
  const u32 lanes = vote(present, on != 0);
  if (on != 0) {
    const int distinct = __popc(firsts(lanes, static_cast<u32>(address) / bank_bytes));
    if (leads(lanes)) {
      Counters& counters = count_request(site, lanes);
      add(counters.ideal, 1);
      add(counters.excess[static_cast<int>(Cause::scattered)], distinct - 1);
    }
  }
  __syncwarp(present);
}

}  // extern "C"
}  // namespace kernelscope::trace

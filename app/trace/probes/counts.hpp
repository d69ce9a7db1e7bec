// What the probes that count are told, and what they leave behind.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>

namespace kernelscope::trace {

using Count = unsigned long long;  // the type that CUDA's 64-bit atomics take
using Address = std::uint64_t;

inline constexpr int warp_lanes = 32;
inline constexpr int sector_bytes = 32;
inline constexpr int cache_line_bytes = 128;
inline constexpr int dram_burst_bytes = 64;
inline constexpr int banks = 32;
inline constexpr int bank_bytes = 4;

enum class Space : std::uint8_t { global, shared, local, constant };
enum class Access : std::uint8_t { load, store, atomic };

// Why a request costs more than it must. All but the last are for global memory.
enum class Cause : std::uint8_t { misaligned, strided, rows, column, scattered, bank_conflict };
inline constexpr int causes = 6;

// What became of a site's requests to global memory, in a model of the caches.
struct Traffic {
  Count cache_lines = 0;
  Count bank_turns = 0;  // as if they were loads from shared memory; shared atomics have these too
  Count atomic_turns = 0;  // a sector goes to the L2 cache again for each lane that collides
  Count l2_sectors = 0;
  Count dram_bursts = 0;
  Count l2_requests = 0;  // those that waited for the L2 cache, or for DRAM
  Count dram_requests = 0;
};

// Of one site: an access, a slow path, or a stretch of instructions with no branch into or out of
// it.
struct Counters {
  Count requests = 0;
  Count idle_lanes = 0;
  Count ideal = 0;
  Count collisions = 0;
  std::array<Count, causes> excess = {};  // over the ideal
  Traffic traffic = {};
  std::uint32_t warps = 0;  // of a stretch: a bit for each warp of a block that ever ran it

  // In sectors for global memory, wavefronts for shared, and distinct addresses for the others.
  [[nodiscard]] Count cost() const { return std::accumulate(excess.begin(), excess.end(), ideal); }

  // Calls combine(count, other's count) for each.
  template <class Combine>
  void combine_with(const Counters& other, const Combine& combine) {
    for (const auto count :
         {&Counters::requests, &Counters::idle_lanes, &Counters::ideal, &Counters::collisions})
      combine(this->*count, other.*count);
    for (int cause = 0; cause < causes; ++cause) combine(excess.at(cause), other.excess.at(cause));
    for (const auto count :
         {&Traffic::cache_lines, &Traffic::bank_turns, &Traffic::atomic_turns, &Traffic::l2_sectors,
          &Traffic::dram_bursts, &Traffic::l2_requests, &Traffic::dram_requests})
      combine(traffic.*count, other.traffic.*count);
  }

  Counters& operator+=(const Counters& more) {
    combine_with(more, [](Count& count, Count other) { count += other; });
    warps |= more.warps;
    return *this;
  }
};

// What the heat map can show. The probes of this file count all but the last.
enum class Metric : std::uint8_t { instructions, sectors, wavefronts, atomics, time };
inline constexpr int counted_metrics = 4;
inline constexpr int metrics = 5;
using Costs = std::array<Count, counted_metrics>;

// One warp's execution of one access.
struct Request {
  std::uint32_t site = 0;
  std::uint32_t lanes = 0;    // a bit for each that took part
  std::uint32_t waiting = 0;  // those that a bank conflict or a collision held back
  int cost = 0;
  int ideal = 0;
  std::array<Address, warp_lanes> addresses = {};
};

// How a warp is tied to a pixel, closest first.
enum class Tie : std::uint8_t { wrote_output, wrote_scratch, read_input, read_other, owns, none };

// Packed so that the least is the best: the closest tie, then the block that is laid over the
// pixel, then the warp whose place in it matches.
//
//   | tie | other block | other warp | block (48 bits) | warp (5 bits) |
struct Finding {
  static constexpr int block_shift = 5;
  static constexpr int other_warp_shift = 53;
  static constexpr int other_block_shift = 54;
  static constexpr int tie_shift = 55;
};

struct Log {
  static constexpr std::uint32_t capacity = 4096;

  Count finding;
  std::uint32_t requests;  // may pass the capacity
  std::array<Request, capacity> kept;
};

// An image in global memory.
struct Watched {
  Address begin;
  Address end;
  Address pixel;  // the one to follow
  Address pitch;
  Tie written;
  Tie read;
};

enum class Pass : std::uint8_t {
  count,  // every access and instruction, in one block of `stride`
  find,   // the warp that is tied most closely to a pixel
  follow  // all of one warp's requests
};

// Each cache is a table of what was last seen at each place.
struct Caches {
  // Atomics are counted by a hash of their cache line, to find the one that is wanted most.
  static constexpr std::uint32_t atomic_buckets = 4096;

  std::uint32_t* l1;  // a table for each multiprocessor
  std::uint32_t l1_sectors;
  std::uint32_t multiprocessors;
  std::uint32_t launch;  // the L1 cache forgets everything between launches
  std::uint32_t* l2;
  std::uint32_t* l2_written;
  std::uint32_t l2_bursts;
  Count* atomics;
};

// Blocks are numbered in raster order.
struct Control {
  static constexpr int max_images = 8;
  // Blocks share out these many copies of the counters, or their atomics would queue.
  static constexpr std::uint32_t replicas = 32;

  Pass pass;
  std::uint32_t stride;
  std::uint32_t sites;
  Counters* counters;
  Costs* heat;  // null for none
  std::uint32_t heat_columns;
  std::uint32_t heat_shift_x;  // a cell holds 2 to this many blocks across
  std::uint32_t heat_shift_y;
  Caches caches;
  Count block;
  std::uint32_t warp;
  Log* log;
  int image_count;
  std::array<Watched, max_images> images;
};

}  // namespace kernelscope::trace

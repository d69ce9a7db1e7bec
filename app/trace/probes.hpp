// What the probes in a traced kernel are told, and what they leave behind.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>

namespace kernelscope::trace {

using Count = unsigned long long;  // the type that CUDA's 64-bit atomics take
using Address = std::uint64_t;

inline constexpr int warp_lanes = 32;
inline constexpr int sector_bytes = 32;
inline constexpr int banks = 32;
inline constexpr int bank_bytes = 4;

enum class Space : std::uint8_t { global, shared };
enum class Access : std::uint8_t { load, store, atomic };

// Why a request costs more than it must. All but the last are for global memory.
enum class Cause : std::uint8_t { misaligned, strided, rows, column, scattered, bank_conflict };
inline constexpr int causes = 6;

// Of one site: an access, or a stretch of instructions with no branch into or out of it.
struct Counters {
  Count requests = 0;
  Count idle_lanes = 0;
  Count ideal = 0;
  Count collisions = 0;
  std::array<Count, causes> excess = {};  // over the ideal

  // In sectors for global memory, and in wavefronts for shared.
  [[nodiscard]] Count cost() const { return std::accumulate(excess.begin(), excess.end(), ideal); }

  Counters& operator+=(const Counters& more) {
    requests += more.requests;
    idle_lanes += more.idle_lanes;
    ideal += more.ideal;
    collisions += more.collisions;
    for (int cause = 0; cause < causes; ++cause) excess.at(cause) += more.excess.at(cause);
    return *this;
  }
};

// What the heat map can show.
enum class Metric : std::uint8_t { instructions, sectors, wavefronts, atomics };
inline constexpr int metrics = 4;
using Costs = std::array<Count, metrics>;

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
  Count block;
  std::uint32_t warp;
  Log* log;
  int image_count;
  std::array<Watched, max_images> images;
};

// Never launched. Naming it makes the linker keep the probes' code in the program.
const void* probes_anchor();

}  // namespace kernelscope::trace

// Rewrites a kernel's PTX to call the probes. It needs no GPU.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/code/assembly/listing.hpp"
#include "app/trace/probes/counts.hpp"

namespace kernelscope::trace {

using SharedPlace = std::shared_ptr<const assembly::Place>;

enum class Probes : std::uint8_t {
  counts,  // before each access and each stretch of instructions
  clocks,  // at a block's entry and exit
  events   // before each access to shared memory and each barrier
};

// What one probe counts.
struct Site {
  // A division or a root takes a slow path for an operand that is zero, or nearly.
  enum class Kind : std::uint8_t { stretch, access, slow_path };

  Space space = {};
  Access access = {};
  int bytes = 0;                         // a lane
  std::vector<SharedPlace> places = {};  // of each instruction; null where none is named
  Kind kind = Kind::access;
  std::vector<int> ptx_lines = {};  // of each instruction
  bool passes_l1 = false;           // a load that the L1 cache does not keep
  std::set<std::string_view> unmodelled = {};

  [[nodiscard]] bool is_stretch() const { return kind == Kind::stretch; }
  // The accesses that have rows, and that a followed warp shows.
  [[nodiscard]] bool is_listed() const { return kind == Kind::access && space <= Space::shared; }
};

// As much as a run needs, in plain values that can be sent to another process.
struct ProbedCode {
  Probes probes = {};
  std::string symbol = {};
  std::string ptx = {};  // of that kernel alone; empty if the text has none of that name
  std::uint32_t sites = 0;
  std::string cubin = {};  // if it is empty, the driver compiles the PTX
};

struct Probed {
  ProbedCode code = {};
  std::vector<Site> sites = {};
  int entry = 0;  // of Probes::counts: the site of the kernel's first stretch
  // Of Probes::events: what it does that the log cannot follow.
  std::string_view unfollowed = {};
};

// With the number of `registers` that the kernel has, the clocks take none that would lower its
// occupancy.
Probed instrument(std::string_view ptx, const std::string& symbol, Probes probes,
                  const assembly::FileNamer& name_file, int registers = 0);

}  // namespace kernelscope::trace

// Rewrites a kernel's PTX to call the probes. It needs no GPU.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/code/assembly/listing.hpp"
#include "app/trace/probes.hpp"

namespace kernelscope::trace {

using SharedPlace = std::shared_ptr<const assembly::Place>;

// What one probe counts: an access, or else a stretch of instructions that run together.
struct Site {
  Space space = {};
  Access access = {};
  int bytes = 0;                         // a lane; 0 for a stretch
  std::vector<SharedPlace> places = {};  // of each instruction; null where none is named
  std::set<std::string_view> unmodelled = {};

  [[nodiscard]] bool is_access() const { return bytes > 0; }
};

struct Probed {
  std::string symbol = {};
  std::string ptx = {};  // of that kernel alone; empty if the text has none of that name
  std::vector<Site> sites = {};
};

// As much of that as a run needs, in plain values that can be sent to another process.
struct ProbedCode {
  std::string symbol = {};
  std::string ptx = {};
  std::uint32_t sites = 0;
};

inline ProbedCode code_of(const Probed& probed) {
  return {probed.symbol, probed.ptx, static_cast<std::uint32_t>(probed.sites.size())};
}

// Throws an Error if the probes cannot be read from the program.
Probed instrument(std::string_view ptx, const std::string& symbol,
                  const assembly::FileNamer& name_file);

}  // namespace kernelscope::trace

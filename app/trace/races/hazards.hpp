// Finds races on shared memory, and reads of bytes that nothing wrote, in the probes' log.
#pragma once

#include <span>
#include <vector>

#include "app/trace/probes/events.hpp"

namespace kernelscope::trace {

// The first example of each site, or of each pair of sites.
struct Hazard {
  enum class Kind : std::uint8_t { race, unwritten };

  struct Party {
    std::uint32_t site = 0;
    std::uint16_t thread = 0;
    Deed deed = {};
  };

  Kind kind = {};
  std::uint32_t block = 0;
  Party first = {};
  Party second = {};  // of a race
};

// The log may end anywhere.
std::vector<Hazard> find_hazards(std::span<const SharedEvent> log);

}  // namespace kernelscope::trace

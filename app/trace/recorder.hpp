// Runs a version with probed kernels in place of its own, and collects what the probes leave.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "app/trace/heat.hpp"
#include "app/trace/pixel.hpp"
#include "app/trace/probes/probed_kernels.hpp"
#include "app/trace/timeline.hpp"
#include "kernelscope/any_view.hpp"

namespace kernelscope::trace {

enum class Role : std::uint8_t { input, output, scratch };

// Device memory that holds a value for each pixel, so that its accesses can be drawn on the image.
struct Surface {
  Role role = {};
  AnyView view = {};
};

// The warp that is tied most closely to a pixel, in a kernel's first launch.
struct Followed {
  Tie tie = Tie::none;
  Count block = 0;
  std::uint32_t warp = 0;
  std::uint32_t requests = 0;  // of which only the first may have been kept
};

struct KernelRecord {
  Launch launch = {};  // the first
  int launches = 0;
  Count stride = 1;                     // one block in this many was traced
  std::vector<Counters> counters = {};  // of each site, scaled up to all the blocks
  Count l1_bytes = 0;         // of a multiprocessor, beside the resident blocks' shared memory
  Count busiest_atomics = 0;  // the turns of global atomics in the cache line that has most
  HeatMap heat = {};          // its counts are over all the launches, and its times of the first
  Timeline timeline = {};     // of the first launch
  Followed followed = {};
  std::vector<Request> requests = {};
};

struct Recording {
  std::vector<KernelRecord> kernels = {};  // in order of first launch
  std::vector<Surface> surfaces = {};
};

// Runs the version several times, the last time to be counted.
Recording record(ProbedKernels& probed, Stopwatch& stopwatch, const Runnable& version,
                 std::vector<Surface> surfaces, std::optional<Pixel> pixel);

}  // namespace kernelscope::trace

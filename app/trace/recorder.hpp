// Runs a version with probed kernels in place of its own, and collects what the probes leave.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/code/driver/module.hpp"
#include "app/trace/heat.hpp"
#include "app/trace/instrument.hpp"
#include "app/trace/pixel.hpp"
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
  HeatMap heat = {};                    // over all the launches
  Followed followed = {};
  std::vector<Request> requests = {};
};

struct Recording {
  std::vector<KernelRecord> kernels = {};  // in order of first launch
  std::vector<Surface> surfaces = {};
};

class Recorder {
 public:
  // Called once for each kernel, as a Launch names it.
  using Prober = std::function<ProbedCode(const void* kernel)>;
  // Queues the version on the stream, from the start, and tells the observer of its launches.
  using Run = std::function<void(LaunchObserver*)>;

  Recorder(Stream stream, Prober prober);
  ~Recorder();

  // The version has run before. It runs up to four times more, the last time to be counted.
  Recording record(const Run& run, std::vector<Surface> surfaces, std::optional<Pixel> pixel);

 private:
  struct Loaded {
    std::unique_ptr<driver::Module> module;
    driver::Function function;
    std::uint32_t sites = 0;
  };

  const Loaded& load(const void* kernel);
  void run_probed(const Run& run, const Recording& recording,
                  const std::function<const Control*(std::size_t kernel, const Grid&)>& control_of);
  void follow(const Run& run, Recording& recording, Pixel pixel);
  void count(const Run& run, Recording& recording);

  Stream stream_;
  Prober prober_;
  std::map<const void*, Loaded> loaded_;
};

}  // namespace kernelscope::trace

// Everything that the background threads have found out, as plain values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/pipeline/compare.hpp"
#include "app/pipeline/live/loader.hpp"
#include "app/pipeline/settings.hpp"
#include "app/pipeline/user_kernel/kernel.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/timing.hpp"

namespace kernelscope::live {

using detail::Timing;
using pipeline::Settings;

struct Machine {
  std::optional<detail::DeviceFacts> gpu = {};
  std::string gpu_problem = {};  // why there is none
};

struct Request {
  std::shared_ptr<const Image> image = {};
  Settings settings = {};
  std::shared_ptr<const user_kernel::Kernel> kernel = {};  // a rung too, chosen or not
  int retimings = 0;                                       // each one measures everything again
  int sweeps = 0;                                          // each one sweeps the chosen version

  friend bool operator==(const Request&, const Request&) = default;
};

// `gradient` holds GradientCells; `ids` is the mask, or the labels.
enum class Plane : std::uint8_t { picture, gray, blurred, sobel, gradient, edges, ids };
constexpr std::size_t plane_count = 7;

// The plane that holds an operation's output, or for boxes its input.
constexpr Plane plane_of(Operation operation) {
  constexpr std::array planes{Plane::gray,  Plane::blurred, Plane::sobel,
                              Plane::edges, Plane::ids,     Plane::ids};
  return planes.at(static_cast<std::size_t>(operation));
}

struct Histogram {
  int bin_width = 1;
  std::vector<std::uint32_t> counts = {};
};

// What one run computed.
struct Frame {
  Request request = {};
  std::array<Layer, plane_count> planes = {};  // null where the stage did not run
  std::vector<Box> boxes = {};
  LabelSummary labels = {};
  Histogram histogram = {};  // of what the thresholds cut; empty for a mask
  std::optional<double> upload_us = {};
  // By the wall clock: running the stages, then copying and inspecting their outputs.
  double run_us = 0;
  double keep_us = 0;

  [[nodiscard]] const Layer& plane(Plane which) const {
    return planes.at(static_cast<std::size_t>(which));
  }
};

struct KernelTime {
  std::string name = {};
  detail::Grid grid = {};
  detail::KernelFacts facts = {};
  int launches = 0;
  double total_us = 0;
  std::vector<double> history_us = {};
};

// The chosen version, on the image shown.
struct Timings {
  Settings settings = {};
  Size size = {};
  Timing timing = {};
  bool settled = false;  // from many runs, rather than the few that keep up with a slider
  std::vector<double> history_us = {};
  std::vector<KernelTime> kernels = {};
};

struct Rung {
  std::string name = {};
  std::optional<Timing> timing = {};  // at the version's own block shape
  bool fresh = false;                 // or else the timing is from earlier parameters
  std::optional<pipeline::Difference> check = {};
  std::string failure = {};
};

struct Ladder {
  Operation operation = {};
  Size size = {};
  std::vector<Rung> rungs = {};
  std::optional<Timing> floor = {};
  std::size_t floor_bytes = 0;
};

// The frame on show against the reference.
struct Verdict {
  std::weak_ptr<const Frame> frame = {};
  pipeline::Difference difference = {};
  Layer wrong = {};  // 255 where they differ; null if nowhere
};

struct Sweep {
  struct Cell {
    BlockShape block = {};
    std::optional<double> median_us = {};
    bool done = false;
  };
  Operation operation = {};
  std::string version = {};
  Size size = {};
  std::vector<Cell> cells = {};
};

struct Message {
  std::string text = {};
  bool is_error = false;
};

struct Load {
  Wanted wanted = {};
  std::shared_ptr<const Image> image = {};  // null after a failure, which has its message
};

struct Results {
  std::shared_ptr<const Frame> frame = {};
  std::string failure = {};  // why the newest request gave no frame
  std::optional<Timings> timings = {};
  Ladder ladder = {};
  std::optional<Verdict> verdict = {};
  Sweep sweep = {};
  // Each of these is handed over once.
  std::optional<Load> load = {};
  std::optional<Load> photo = {};
  std::vector<Message> messages = {};
};

// The operation's versions in ladder order, then the user's kernel if it is one of them.
std::vector<const Version*> ladder_of(Operation operation, const user_kernel::Kernel* kernel);

// The request's settings with another version of its ladder, at that version's own block shape.
Settings with_version(const Request& request, std::string_view name);

}  // namespace kernelscope::live

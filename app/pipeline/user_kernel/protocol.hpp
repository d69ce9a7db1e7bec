// What the program and its child say to each other. A request is a Task and its arguments. The
// answer is a Status, then the results, or a message if it failed.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "app/pipeline/user_kernel/channel.hpp"
#include "app/pipeline/user_kernel/runner.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::user_kernel {

// The child's argv[0]. Its arguments are the descriptors of the socket and of the shared memory.
constexpr std::string_view child_name = "kernelscope-child";

// The child gives each step a time limit. Past it, SIGALRM ends the process.
using Seconds = std::chrono::duration<double>;

enum class Task : std::uint8_t {
  warm_up,  // the device; no answer
  compile,  // the architecture, and as strings the name, the folder and the source; gives a Build
  run,      // a RunRequest, the code and the symbol; gives a RunReport and the boxes
};

enum class Status : std::uint8_t { done, failed, does_not_fit, must_restart };

// Strings, sent in this order. All but the log are empty after an error.
struct Build {
  std::string log;
  std::string ptx;
  std::string cubin;
  std::string symbol;
  std::string declarations;  // the mangled name of an instance of ks::internal::declares
};

// The shared memory holds the input, then the output between two rows that must stay untouched.
struct Layout {
  Size size;
  int pixel_bytes = 1;

  [[nodiscard]] std::size_t input_pitch() const {
    return aligned_pitch(std::size_t{1} * size.width * pixel_bytes);
  }
  [[nodiscard]] std::size_t input_bytes() const { return input_pitch() * size.height; }
  [[nodiscard]] std::size_t output_pitch() const { return aligned_pitch(size.width); }
  [[nodiscard]] std::size_t guarded_bytes() const { return output_pitch() * (size.height + 2); }
  [[nodiscard]] std::size_t total_bytes() const { return input_bytes() + guarded_bytes(); }
};

struct RunRequest {
  int device = 0;
  Layout layout;
  Channels channels = {};
  Sample sample = {};
  Call call;
  Grid grid;
  Seconds time_limit{};
  bool is_traced = false;  // a Tracing then follows the symbol, and a Recording the boxes
};

struct RunReport {
  Timing timing;
  int launches = 0;
  KernelFacts facts;
};

// Of a user's one kernel.
constexpr std::string_view stage_name = "kernel";

inline void send_recording(const Channel& to, const trace::Recording& recording) {
  const trace::KernelRecord& kernel = recording.kernels.at(0);
  to.send(kernel.launch.grid, kernel.launches, kernel.stride, kernel.counters, kernel.heat.cells,
          kernel.heat.costs, kernel.followed, kernel.requests, recording.surfaces);
}

inline trace::Recording receive_recording(const Channel& from) {
  trace::Recording recording{{{.launch = {.stage = stage_name, .grid = {}}}}};
  trace::KernelRecord& kernel = recording.kernels.front();
  from.receive_into(kernel.launch.grid, kernel.launches, kernel.stride, kernel.counters,
                    kernel.heat.cells, kernel.heat.costs, kernel.followed, kernel.requests,
                    recording.surfaces);
  return recording;
}

}  // namespace kernelscope::user_kernel

// What the program and its child say to each other. A request is a Task and its arguments. The
// answer is a Status, then the results, or a message if it failed.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string_view>

#include "app/user_kernel/channel.hpp"
#include "app/user_kernel/core/schedule.hpp"
#include "app/user_kernel/runner.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope::user_kernel {

// The child's argv[0]. Its arguments are the descriptors of the socket and of the shared memory.
constexpr std::string_view child_name = "kernelscope-child";

// The child gives each step a time limit. Past it, SIGALRM ends the process.
using Seconds = std::chrono::duration<double>;

enum class Task : std::uint8_t {
  warm_up,  // the device; no answer
  compile,  // the architecture, and as strings the name, the folder and the source; gives a Build
  run,      // a RunRequest, the code, its symbols and any probed PTX; gives a RunReport
};

enum class Status : std::uint8_t { done, failed, does_not_fit, must_restart };

// The shared memory holds the inputs and the output.
struct SharedRegions {
  explicit SharedRegions(const Schedule& schedule);

  std::map<int, std::size_t> offsets;  // by their places in the plan
  std::size_t total_bytes = 0;
};

struct RunRequest {
  int device = 0;
  Plan plan;
  RunInputs inputs;  // the child fills in the multiprocessors
  Values values;     // read only for format 1, as the child knows no user's operation
  std::optional<Method> method;
  Seconds time_limit{};
  bool is_traced = false;
  std::optional<trace::Pixel> pixel;
  std::optional<std::uint8_t> poison;
};

// One of the plan's kernels that a run launched.
struct Launched {
  int kernel = 0;
  Grid grid;  // of its first launch
  KernelFacts facts;
  int launches = 0;
  double total_us = 0;
};

struct RunReport {
  Timing timing;
  std::vector<Launched> launched;
  std::vector<std::uint32_t> figures;
  std::vector<Box> boxes;
  trace::Recording recording;
  std::vector<trace::WatchedKernel> watched;
  std::vector<int> probed;  // which of the plan's kernels either has, as they have no stages
};

void send_probed(const Channel& to, const std::vector<trace::ProbedCode>& codes);
std::vector<trace::ProbedCode> receive_probed(const Channel& from);

void send_report(const Channel& to, const RunReport& report);
RunReport receive_report(const Channel& from);

}  // namespace kernelscope::user_kernel

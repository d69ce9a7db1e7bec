// Runs, times and traces users' rungs on the current device, inside the child.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/user_kernel/child/box_table.hpp"
#include "app/user_kernel/child/buffers.hpp"
#include "app/user_kernel/child/jobs.hpp"
#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {

class Executor {
 public:
  Executor();

  void load(std::string code, const Symbols& symbols);

  // The shared memory has the request's SharedRegions, and gets the output of the last run.
  // `probed` has the kernels that a traced rung may launch.
  RunReport run(const RunRequest& request, SharedMemory& memory,
                const std::vector<trace::ProbedCode>& probed);

 private:
  struct Loaded {
    std::string symbol;
    std::map<trace::Probes, trace::ProbedCode> probed = {};
  };

  class ObservedSink;

  Measurement run_first();
  Measurement run_until_boxes_fit();
  Measurement measure(Method method);
  void run_probed(const std::vector<trace::ProbedCode>& codes, RunReport& report);
  void enqueue(LaunchObserver* observer);
  [[nodiscard]] bool is_one_kernel() const;
  [[nodiscard]] std::vector<Launched> with_times(const Measurement& measured) const;

  void share_constants();

  OwnedStream stream_;
  Stopwatch stopwatch_;
  Buffers buffers_;
  int multiprocessors_;
  std::optional<LoadedCode> code_;
  std::vector<Loaded> kernels_;                 // of that code
  std::optional<trace::ProbedKernels> probed_;  // likewise

  RunRequest request_;
  std::optional<Schedule> schedule_;
  std::optional<Job> job_;
  std::optional<BoxTable> table_;
  std::vector<Launched> launched_;  // by the request's first run
  bool is_first_run_ = false;
  bool is_recording_ = false;
};

}  // namespace kernelscope::user_kernel

// Runs, times and traces users' rungs on the current device, inside the child.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/code/driver/module.hpp"
#include "app/user_kernel/child/box_table.hpp"
#include "app/user_kernel/child/buffers.hpp"
#include "app/user_kernel/child/jobs.hpp"
#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {

class Executor : private ScheduleSink {
 public:
  Executor();

  // `symbols` are those of the plan's kernels.
  void load(std::string code, const std::vector<std::string>& symbols);

  // The shared memory has the request's SharedRegions, and gets the output of the last run.
  // `probed` has the kernels that a traced rung may launch.
  RunReport run(const RunRequest& request, SharedMemory& memory,
                const std::vector<trace::ProbedCode>& probed);

 private:
  struct Loaded {
    std::string symbol;
    driver::Function function;
    std::map<trace::Probes, trace::ProbedCode> probed = {};
  };

  Measurement run_first();
  Measurement run_until_boxes_fit();
  Measurement measure(Method method);
  void run_probed(const std::vector<trace::ProbedCode>& codes, RunReport& report);
  void enqueue(LaunchObserver* observer);
  [[nodiscard]] bool is_one_kernel() const;
  [[nodiscard]] std::vector<Launched> with_times(const Measurement& measured) const;

  void launch(int kernel, const Grid& grid, void** arguments) override;
  void zero(int buffer) override { buffers_.fill(buffer, 0); }
  bool was_set(int flag) override;
  [[nodiscard]] std::byte* address(int buffer) const override { return buffers_.address(buffer); }
  void* job(int pass) override;

  OwnedStream stream_;
  Stopwatch stopwatch_;
  Buffers buffers_;
  int multiprocessors_;
  std::optional<driver::Module> module_;
  std::vector<Loaded> kernels_;                 // of that module
  std::optional<trace::ProbedKernels> probed_;  // likewise

  RunRequest request_;
  std::optional<Schedule> schedule_;
  std::optional<Job> job_;
  std::optional<BoxTable> table_;
  std::vector<Launched> launched_;  // by the request's first run
  bool is_first_run_ = false;
  bool is_recording_ = false;
  LaunchObserver* observer_ = nullptr;
};

}  // namespace kernelscope::user_kernel

// Runs and times users' kernels on the current device, inside the child.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/pipeline/driver/module.hpp"
#include "app/pipeline/user_kernel/child/box_table.hpp"
#include "app/pipeline/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {

class Executor {
 public:
  struct Result {
    RunReport report;
    std::vector<Box> boxes;
    trace::Recording recording;
  };

  Executor();

  void load(std::string code, const std::string& symbol);

  // `shared` is laid out as the request says, and gets the pixels.
  Result run(const RunRequest& request, std::byte* shared, const std::optional<Tracing>& tracing);

 private:
  void prepare(const std::byte* shared);
  void fill_output() const;
  Measurement run_once();
  trace::Recording record(const Tracing& tracing);
  [[nodiscard]] std::vector<trace::Surface> surfaces() const;
  Measurement measure(Method method);
  void enqueue();
  template <class Job>
  void launch(Job job);
  bool asks_again();
  [[nodiscard]] Operation operation() const { return request_.call.values.operation(); }
  void download_pixels(std::byte* to) const;

  OwnedStream stream_;
  Stopwatch stopwatch_;
  std::optional<driver::Module> module_;
  std::optional<trace::Recorder> recorder_;  // of that module
  LaunchObserver* observer_ = nullptr;
  RunRequest request_;
  int launches_ = 0;
  Buffer input_;
  Buffer guarded_output_;
  Buffer scratch_;
  Buffer again_;
  std::optional<BoxTable> table_;
};

}  // namespace kernelscope::user_kernel

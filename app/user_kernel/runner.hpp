// Runs users' kernels in a child process, so that a crash or an endless loop costs a message.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/trace/races/watch.hpp"
#include "app/trace/recorder.hpp"
#include "app/user_kernel/kernel.hpp"
#include "kernelscope/any_operator.hpp"
#include "kernelscope/description.hpp"
#include "kernelscope/stopwatch.hpp"

namespace kernelscope::user_kernel {

class Child;

struct Invocation {
  Values values;
  std::optional<BlockShape> block = {};  // the file's own if empty
  // Without one the timing is that of a single run. The runner fills in `synchronises`.
  std::optional<Method> method = {};
  FurtherInputs further = {};
  AnyView output = {};  // in either memory, to copy the pixels to before another thread's call
};

// For a run with probes, which is not timed.
struct Tracing {
  std::vector<trace::ProbedCode> code = {};  // of each kernel that the rung may launch
  std::optional<trace::Pixel> pixel = {};
  // With one, shared memory is watched in place of a trace, in the kernels that have such code.
  std::optional<std::uint8_t> poison = {};
};

struct Outcome {
  // These two are the last run's, which found nothing of the earlier ones in its buffers.
  AnyView pixels;        // on the host until the runner's next call; empty for boxes
  Findings findings;     // boxes are sorted by id
  Measurement measured;  // with its kernels, and their times if asked for or if there is one
  trace::Recording recording;
  std::vector<trace::WatchedKernel> watched;
};

// For any number of threads. The child stays warm, and a new one replaces it after a failure. A
// rung that crashed, hung or wrote out of bounds is not run again in that block shape: those calls
// fail at once, in the same words. One that hung in its own shape is not run in any, as each try
// would hold the GPU for the whole time limit.
class Runner {
 public:
  // A call may take `time_limit` for each of its runs, beside its measuring budget.
  explicit Runner(int device, std::chrono::duration<double> time_limit = std::chrono::seconds(5));
  ~Runner();

  // Starts CUDA in the child without waiting for it, so that the first call is quick.
  void warm_up();

  // A device input is read after the work queued on `stream`. Throws a KernelError, or an
  // ArgumentError for an input or a block shape that a built-in version would refuse too.
  Outcome run(const Kernel& kernel, const AnyView& input, const Invocation& call,
              Stream stream = nullptr, const Tracing* tracing = nullptr);

  // Gives those rungs another try.
  void forget_crashes();

  // Fails the call in progress and all later ones.
  void shut_down();

 private:
  struct Crash {
    std::string source;
    std::string code;  // which an included file may change
    int rung;
    BlockShape block;
    bool bars_every_shape;
    std::string message;
  };

  void start_cuda();

  std::mutex mutex_;
  std::vector<Crash> crashes_;
  int device_;
  std::chrono::duration<double> time_limit_;
  std::unique_ptr<Child> child_;
};

}  // namespace kernelscope::user_kernel

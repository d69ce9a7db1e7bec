#include "app/user_kernel/serve.hpp"

#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <optional>

#include "app/user_kernel/channel.hpp"
#include "app/user_kernel/child/executor.hpp"
#include "app/user_kernel/child/time_limit.hpp"
#include "app/user_kernel/core/nvrtc.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::user_kernel {
namespace {

class Server {
 public:
  Server(Descriptor socket, Descriptor memory)
      : channel_(std::move(socket)), memory_(std::move(memory)) {}

  // Ends by throwing HungUp.
  void serve() {
    for (;;) {
      set_time_limit({});
      const auto task = channel_.receive<Task>();
      set_time_limit(generous_limit);
      try {
        if (task == Task::warm_up) try_use_device(channel_.receive<int>());
        if (task == Task::compile) compile();
        if (task == Task::run) run();
      } catch (const HungUp&) {
        throw;
      } catch (const std::exception& error) {
        report_failure(error);
      }
    }
  }

 private:
  void compile() {
    const auto architecture = channel_.receive<int>();
    const auto name = channel_.receive<std::string>();
    const auto folder = channel_.receive<std::string>();
    const auto source = channel_.receive<std::string>();
    if (!nvrtc_) nvrtc_.emplace();
    const Build build = nvrtc_->compile(architecture, name, folder, source);
    channel_.send(Status::done, build.log, build.ptx, build.cubin, build.declared, build.symbols);
  }

  void run() {
    const auto request = channel_.receive<RunRequest>();
    auto code = channel_.receive<std::string>();
    Symbols symbols;
    channel_.receive_into(symbols.kernels, symbols.constants);
    const std::vector<trace::ProbedCode> probed = receive_probed(channel_);
    if (!executor_) {
      if (const auto problem = try_use_device(request.device)) {
        throw KernelError(problem->message);
      }
      executor_.emplace();
    }
    executor_->load(std::move(code), symbols);
    const RunReport report = executor_->run(request, memory_, probed);
    std::fflush(stdout);
    channel_.send(Status::done);
    send_report(channel_, report);
  }

  void report_failure(const std::exception& error) const {
    // After a fault in a kernel, CUDA fails every later call of the process.
    const cudaError_t fault = executor_ ? cudaDeviceSynchronize() : cudaSuccess;
    std::fflush(stdout);
    if (fault != cudaSuccess) {
      channel_.send(Status::must_restart, "it crashed: " + explain_cuda(fault));
    } else if (dynamic_cast<const Crashed*>(&error) != nullptr) {
      channel_.send(Status::must_restart, std::string(error.what()));
    } else {
      const bool fits = dynamic_cast<const DoesNotFit*>(&error) == nullptr;
      channel_.send(fits ? Status::failed : Status::does_not_fit, std::string(error.what()));
    }
  }

  Channel channel_;
  SharedMemory memory_;
  std::optional<Nvrtc> nvrtc_;
  std::optional<Executor> executor_;
};

}  // namespace

void serve_if_child(int argc, const char* const* argv) {
  if (argc != 3 || argv[0] != child_name) return;
  try {
    Server(Descriptor(std::stoi(argv[1])), Descriptor(std::stoi(argv[2]))).serve();
  } catch (const HungUp&) {
    // The program has ended.
  }
  std::_Exit(0);
}

}  // namespace kernelscope::user_kernel

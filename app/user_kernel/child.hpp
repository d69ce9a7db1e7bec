// The program's side of a child process: starting it, asking it, and replacing it when it dies.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "app/base/process.hpp"
#include "app/user_kernel/channel.hpp"

namespace kernelscope::user_kernel {

class Child {
 public:
  using Talk = std::function<void(const Channel&)>;

  // `timeout_message` is what a caller hears when the child runs out of time.
  explicit Child(std::string timeout_message);

  // Sends a request to a running child, or else to a new one, and reads the results if there is a
  // `read`. Throws a KernelError if the child reports a failure or dies.
  void ask(const Talk& request, const Talk& read = {});

  [[nodiscard]] SharedMemory& memory() { return memory_; }
  [[nodiscard]] bool is_running() const { return channel_.has_value(); }

  // From any thread: fails the request in progress and all later ones.
  void shut_down();

 private:
  void start();
  void read_status();
  // Returns the status that waitpid gives.
  int stop();

  std::string timeout_message_;
  SharedMemory memory_;
  std::mutex mutex_;  // guards the making and unmaking of the channel against shut_down()
  std::optional<Channel> channel_;
  bool is_shut_down_ = false;
  std::optional<Process> process_;
};

}  // namespace kernelscope::user_kernel

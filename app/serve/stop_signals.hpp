// Lets Ctrl-C, SIGTERM and SIGHUP close the window as Quit does, so that the settings are stored
// and the uploads removed. The same signal again ends the process at once. One at a time.
#pragma once

#include <atomic>
#include <csignal>
#include <functional>
#include <map>
#include <thread>

namespace kernelscope::serve {

class StopSignals {
 public:
  // `wake` is called, on another thread, when one has come.
  explicit StopSignals(std::function<void()> wake);
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  [[nodiscard]] bool has_come() const { return has_come_; }

 private:
  std::map<int, struct sigaction> before_;
  std::atomic<bool> has_come_ = false;
  std::jthread waiter_;
};

}  // namespace kernelscope::serve

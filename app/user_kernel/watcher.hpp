// Recompiles a user's file, on a thread of its own, whenever an editor saves it.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "app/user_kernel/compiler.hpp"

namespace kernelscope::user_kernel {

class Watcher {
 public:
  struct State {
    int revision = 0;  // counts finished compilations
    bool compiling = true;
    std::shared_ptr<const Compilation> latest;  // null until the first one ends
    SharedKernel last_good;                     // outlives later errors
  };

  // `on_change` is called on the watcher's thread after each change of state. `built` is a good
  // build of the file, if there is one already.
  Watcher(std::string path, int architecture, std::function<void()> on_change = {},
          SharedKernel built = {});

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] State state() const;

 private:
  void watch(const std::stop_token& stop);
  void publish(const State& state);

  std::string path_;
  std::function<void()> on_change_;
  Compiler compiler_;
  mutable std::mutex mutex_;
  State state_;
  std::jthread thread_;
};

}  // namespace kernelscope::user_kernel

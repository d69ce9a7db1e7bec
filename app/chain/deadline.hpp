// Stopping a version that relaunches until stable, which may take hours on hard content.
#pragma once

#include <chrono>
#include <functional>
#include <utility>

#include "kernelscope/launch.hpp"

namespace kernelscope {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

class Stopped : public Error {
 public:
  Stopped() : Error("the version was stopped before it finished") {}
};

// Throws Stopped from a launch once the time is up or `cancelled` says so. A version that does not
// synchronise queues its launches at once, so it is left alone. `next` hears of the launches too.
class Deadline : public LaunchObserver {
 public:
  Deadline(const Version& version, Seconds patience, std::function<bool()> cancelled = {},
           LaunchObserver* next = nullptr)
      : can_stop_(version.synchronises),
        patience_(patience),
        cancelled_(std::move(cancelled)),
        next_(next) {}

  void before(const Launch& launch, Stream stream) override {
    if (can_stop_ && (Clock::now() - start_ > patience_ || (cancelled_ && cancelled_()))) {
      throw Stopped();
    }
    if (next_ != nullptr) next_->before(launch, stream);
  }

  void after(const Launch& launch, Stream stream) override {
    if (next_ != nullptr) next_->after(launch, stream);
  }

  bool replace(const Launch& launch, void** arguments, Stream stream) override {
    return next_ != nullptr && next_->replace(launch, arguments, stream);
  }

 private:
  bool can_stop_;
  Clock::time_point start_ = Clock::now();
  Seconds patience_;
  std::function<bool()> cancelled_;
  LaunchObserver* next_;
};

}  // namespace kernelscope

// Starting CUDA takes longer than many a whole job, so it happens beside other work, or not at all.
#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <optional>

#include "app/chain/deadline.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope {

// Any number of threads may ask at once.
class GpuStartup {
 public:
  // With no device named, it is the first. Nothing starts yet.
  explicit GpuStartup(std::optional<int> device) : device_(device) {}

  // Returns at once. Whatever waits below starts it too.
  void start() const;

  [[nodiscard]] bool is_under_way() const { return has_started_ && !finished(); }
  [[nodiscard]] bool finished() const;

  // Waits, and makes the device current for this thread. If it cannot be used, the result is false,
  // or an Error if it was named or is `required`.
  [[nodiscard]] bool use(bool required) const;

  // These wait too.
  [[nodiscard]] const std::optional<GpuProblem>& problem() const;
  [[nodiscard]] Seconds duration() const;

  [[nodiscard]] int device() const { return device_.value_or(0); }

 private:
  struct Outcome {
    std::optional<GpuProblem> problem;
    Seconds duration;
  };

  [[nodiscard]] const Outcome& outcome() const;

  std::optional<int> device_;
  mutable std::once_flag starting_;
  mutable std::atomic<bool> has_started_ = false;
  mutable std::shared_future<Outcome> outcome_;
};

// Without a driver, starting CUDA fails at once, so there is no reason to put it off.
bool has_gpu_driver();

}  // namespace kernelscope

// Where background threads leave their results for the interface.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "app/base/failure.hpp"
#include "app/live/results.hpp"

namespace kernelscope::live {

class Mailbox {
 public:
  // `wake` is called on the changing thread after every change.
  explicit Mailbox(std::function<void()> wake) : wake_(std::move(wake)) {}

  void change(const std::function<void(Results&)>& edit) {
    {
      const std::scoped_lock lock(mutex_);
      edit(results_);
      changed_ = true;
    }
    wake_();
  }

  void say(Message message) {
    change([&](Results& results) { results.messages.push_back(std::move(message)); });
  }

  // Whether there was anything new to copy.
  bool collect(Results& results) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(changed_, false)) return false;
    results = results_;
    results_.load.reset();
    results_.oversized.reset();
    results_.messages.clear();
    return true;
  }

  [[nodiscard]] bool changed() const {
    const std::scoped_lock lock(mutex_);
    return changed_;
  }

 private:
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  Results results_;
  bool changed_ = false;
};

}  // namespace kernelscope::live

// Takes frames as the threads finish them, and delivers them in order.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <map>
#include <mutex>

#include "app/batch/batch.hpp"

namespace kernelscope {

class InOrder {
 public:
  explicit InOrder(FrameSink& sink) : sink_(sink) {}

  // Waits while too much is held back by an earlier frame. False once the batch is abandoned.
  [[nodiscard]] bool put(FrameResult result);

  // Delivers nothing more, and releases the threads that wait. The first cause is kept.
  void abandon(std::exception_ptr cause);
  void rethrow();

 private:
  void deliver_ready();

  FrameSink& sink_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::map<std::size_t, FrameResult> held_;
  std::size_t held_bytes_ = 0;
  std::size_t next_ = 0;
  std::exception_ptr cause_;
};

}  // namespace kernelscope

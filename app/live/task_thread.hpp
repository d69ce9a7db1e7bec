// A background thread for tasks of which only the newest matters.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace kernelscope::live {

class TaskThread {
 public:
  // Must not throw. The token says that a newer task is waiting.
  using Task = std::function<void(const std::stop_token&)>;

  TaskThread();
  TaskThread(const TaskThread&) = delete;
  TaskThread& operator=(const TaskThread&) = delete;
  // Runs the waiting tasks first, unless they were cancelled.
  ~TaskThread();

  // Drops the waiting tasks and asks the running one to stop.
  void cancel();
  void append(Task task);
  // cancel(), then append().
  void replace(Task task);

  [[nodiscard]] bool busy() const;

 private:
  void serve(const std::stop_token& closing);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Task> waiting_;
  std::stop_source running_stop_;
  bool running_ = false;
  std::jthread thread_;
};

// Sleeps, and returns false at once if asked to stop.
bool rest(const std::stop_token& stop, std::chrono::duration<double> time);

}  // namespace kernelscope::live

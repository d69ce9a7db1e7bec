// A background thread for jobs of which only the newest matters.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace kernelscope::live {

class JobThread {
 public:
  // Must not throw. The token says that a newer job is waiting.
  using Job = std::function<void(const std::stop_token&)>;

  JobThread();
  JobThread(const JobThread&) = delete;
  JobThread& operator=(const JobThread&) = delete;
  // Runs the waiting jobs first, unless they were cancelled.
  ~JobThread();

  // Drops the waiting jobs and asks the running one to stop.
  void cancel();
  void append(Job job);
  // cancel(), then append().
  void replace(Job job);

  [[nodiscard]] bool busy() const;

 private:
  void serve(const std::stop_token& closing);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Job> waiting_;
  std::stop_source running_stop_;
  bool running_ = false;
  std::jthread thread_;
};

// Sleeps, and returns false at once if asked to stop.
bool rest(const std::stop_token& stop, std::chrono::duration<double> time);

}  // namespace kernelscope::live

#include "app/live/task_thread.hpp"

#include <utility>

namespace kernelscope::live {

TaskThread::TaskThread() : thread_([this](const std::stop_token& closing) { serve(closing); }) {}

TaskThread::~TaskThread() = default;

void TaskThread::cancel() {
  const std::scoped_lock lock(mutex_);
  waiting_.clear();
  running_stop_.request_stop();
}

void TaskThread::append(Task task) {
  {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(std::move(task));
  }
  changed_.notify_one();
}

void TaskThread::replace(Task task) {
  cancel();
  append(std::move(task));
}

bool TaskThread::busy() const {
  const std::scoped_lock lock(mutex_);
  return running_ || !waiting_.empty();
}

void TaskThread::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, closing, [&] { return !waiting_.empty(); })) {
    Task task = std::move(waiting_.front());
    waiting_.pop_front();
    running_stop_ = {};
    const std::stop_token stop = running_stop_.get_token();
    running_ = true;
    lock.unlock();
    task(stop);
    task = nullptr;  // what it holds may be slow to free
    lock.lock();
    running_ = false;
  }
}

bool rest(const std::stop_token& stop, std::chrono::duration<double> time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace kernelscope::live

#include "app/serve/stop_signals.hpp"

#include <semaphore.h>

#include <utility>

namespace kernelscope::serve {
namespace {

// A handler can take no lock, so it only wakes a thread.
sem_t& signalled() {
  static sem_t semaphore;
  return semaphore;
}

}  // namespace

StopSignals::StopSignals(std::function<void()> wake) {
  sem_init(&signalled(), 0, 0);
  waiter_ = std::jthread([this, wake = std::move(wake)](const std::stop_token& stop) {
    while (sem_wait(&signalled()) != 0) {
    }
    has_come_ = !stop.stop_requested();
    if (has_come_) wake();
  });
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { sem_post(&signalled()); };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    sigaction(signal, nullptr, &before_[signal]);
    // As under nohup.
    if (before_[signal].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
  waiter_.request_stop();
  sem_post(&signalled());
}

}  // namespace kernelscope::serve

// Ending this process when a step takes too long. Nothing less stops a kernel that loops for ever.
#pragma once

#include <sys/time.h>

#include <algorithm>
#include <csignal>

#include "app/user_kernel/protocol.hpp"

namespace kernelscope::user_kernel {

// For the steps that run no code of the user's, and for compiling.
constexpr Seconds generous_limit{60};

// From now, in place of any earlier limit. Zero means none.
inline void set_time_limit(Seconds limit) {
  // The process inherits whether the signal is ignored or blocked.
  std::signal(SIGALRM, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);

  const auto microseconds = static_cast<long>(std::min(limit.count(), 1e6) * 1e6);
  const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace kernelscope::user_kernel

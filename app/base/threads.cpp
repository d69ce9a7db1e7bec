// Threads that each hold a frame, as many as are worth starting and can be.
#include "app/base/threads.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <latch>
#include <system_error>
#include <thread>
#include <vector>

namespace kernelscope {
namespace {

// Threads beyond the cores only hide a slow disk, and each costs a frame's memory.
constexpr rlim_t threads_per_core = 4;
constexpr rlim_t least_ceiling = 16;
// A stack and glibc's arena, and as much again for the pixels.
constexpr rlim_t bytes_per_thread = 2 * (rlim_t{8 + 64} << 20U);
constexpr rlim_t files_per_thread = 8;

rlim_t limit_of(int resource) {
  rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

}  // namespace

int affordable_threads(int wanted) {
  const rlim_t most =
      std::min({std::max(threads_per_core * std::thread::hardware_concurrency(), least_ceiling),
                limit_of(RLIMIT_AS) / bytes_per_thread, limit_of(RLIMIT_DATA) / bytes_per_thread,
                limit_of(RLIMIT_NOFILE) / files_per_thread});
  return std::max(std::min(wanted, static_cast<int>(most)), 1);
}

int run_on_threads(int wanted, const std::function<void(int, bool)>& work) {
  std::latch counted(1);
  std::latch has_room(1);
  int working = wanted;
  const auto take_part = [&](int thread) {
    counted.wait();
    if (thread >= working) return;
    has_room.wait();
    work(thread, working < wanted);
  };
  std::vector<std::jthread> others;
  others.reserve(wanted);
  try {
    for (int thread = 1; thread < wanted; ++thread) others.emplace_back(take_part, thread);
  } catch (const std::system_error&) {
    // Half of those that did start end again, to leave room for ffmpeg's and CUDA's threads.
    working = static_cast<int>(others.size() / 2 + 1);
  }
  counted.count_down();
  others.resize(working - 1);
  has_room.count_down();
  take_part(0);
  return working;
}

}  // namespace kernelscope

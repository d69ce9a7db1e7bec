// Threads that each hold a frame, as many as are worth starting and can be.
#pragma once

#include <functional>

namespace kernelscope {

// At least 1, and at most `wanted`, a few for each core, and what the process's limits on memory
// and open files leave room for.
int affordable_threads(int wanted);

// Runs `work`, which throws nothing, on this thread and others, and returns how many that was. It
// is fewer than `wanted`, and they `are_scarce`, where the system refuses to start more.
int run_on_threads(int wanted, const std::function<void(int thread, bool are_scarce)>& work);

}  // namespace kernelscope

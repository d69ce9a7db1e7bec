// The threads that share a job on the host.
//
// OpenMP only says how many there are to be. Its own threads spin at a barrier for milliseconds,
// on a core that the thread they wait for may need, and only the environment of a process that has
// not started yet can change that. These spin while the machine is idle, and sleep while it is not.
#pragma once

#include <functional>

namespace kernelscope::detail {

// The most threads that a job of this thread's gets. Within another job, or within a parallel
// region of OpenMP's, that is 1.
int team_size();

// Calls `work`, which throws nothing, on this thread and others: `count` in all, and at most
// `most`.
void as_team(int most, const std::function<void(int index, int count)>& work);

// Within that work: returns once all of its threads have called it.
void wait_for_team();

}  // namespace kernelscope::detail

// The stopwatch on a kernel whose length is known, as it waits on the GPU's own clock.
#include <gtest/gtest.h>

#include <chrono>

#include "kernelscope/stopwatch.hpp"
#include "tests/support/environment.hpp"

namespace kernelscope::test {
namespace {

__device__ unsigned long long nanoseconds_now() {
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void wait_for(unsigned long long nanoseconds) {
  const unsigned long long start = nanoseconds_now();
  while (nanoseconds_now() - start < nanoseconds) {
  }
}

// Two kernels of that length together, which the host queues with a pause between them.
Timing time_two_waits(unsigned microseconds, std::chrono::microseconds pause) {
  const auto work = [&](LaunchObserver* /*observer*/) {
    wait_for<<<1, 1>>>(500ULL * microseconds);
    for (const auto end = std::chrono::steady_clock::now() + pause;
         std::chrono::steady_clock::now() < end;) {
    }
    wait_for<<<1, 1>>>(500ULL * microseconds);
  };
  return Stopwatch().measure(Memory::device, work, {.repeats = 21}).timing;
}

// Launches and events add a few microseconds, and some GPUs' clocks tick only once in one.
constexpr double allowance_us = 15;

TEST(Stopwatch, GivesAKernelsKnownLengthHoweverSlowlyTheHostQueuesIt) {
  SKIP_WITHOUT_GPU();
  for (const unsigned length_us : {100U, 2000U}) {
    const Timing timing = time_two_waits(length_us, std::chrono::microseconds(400));
    EXPECT_NEAR(timing.median_us, length_us, allowance_us);
    EXPECT_FALSE(timing.includes_host_waits());
  }
}

TEST(Stopwatch, SaysSoWhenItsGateGivesUpOnTheHost) {
  SKIP_WITHOUT_GPU();
  const Timing timing = time_two_waits(100, std::chrono::milliseconds(20));
  EXPECT_TRUE(timing.includes_host_waits());
  EXPECT_GT(timing.median_us, 1000);
}

}  // namespace
}  // namespace kernelscope::test

// How a batch shares the GPU's memory, and when it starts CUDA at all.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "app/batch/gpu_turn.hpp"
#include "app/batch/lane_pool.hpp"

namespace kernelscope {
namespace {

constexpr std::int64_t megabyte = 1 << 20;

// Counts what it holds against a limit, as a lane's buffers would.
struct CountingLane {
  CountingLane() = default;
  CountingLane(const CountingLane&) = delete;
  CountingLane& operator=(const CountingLane&) = delete;
  ~CountingLane() { *used -= held; }

  void reserve(std::atomic<std::int64_t>& total, std::int64_t bytes, std::int64_t limit) {
    used = &total;
    if (bytes <= held) return;
    const bool fits = (total += bytes - held) <= limit;
    held = bytes;
    if (!fits) throw GpuError("out of memory", cudaErrorMemoryAllocation);
  }

  std::atomic<std::int64_t>* used = nullptr;
  std::int64_t held = 0;
};

struct Crowd {
  std::size_t most_open;
  int refused;
};

// Eight threads with 20 frames each, of a megapixel but for each thread's fifth.
Crowd run_crowd(std::int64_t free_bytes, std::int64_t bytes_per_pixel, std::int64_t fifth_pixels) {
  std::atomic<std::int64_t> used = 0;
  std::atomic<int> refused = 0;
  LanePool<CountingLane> pool([=] { return static_cast<std::size_t>(free_bytes); });
  const auto work = [&] {
    for (int frame = 0; frame < 20; ++frame) {
      const std::int64_t pixels = frame == 4 ? fifth_pixels : megabyte;
      const bool fitted = pool.run(pixels, [&](CountingLane& lane) {
        lane.reserve(used, pixels * bytes_per_pixel, free_bytes);
        std::this_thread::sleep_for(std::chrono::microseconds(200));
      });
      if (!fitted) ++refused;
    }
  };
  {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) thread = std::jthread(work);
  }
  return {pool.most_open(), refused};
}

TEST(Lanes, TakeAtMostHalfOfWhatIsFree) {
  const Crowd crowd = run_crowd(250 * megabyte, 10, megabyte);
  EXPECT_LE(crowd.most_open, 3U);
  EXPECT_EQ(crowd.refused, 0);
}

TEST(Lanes, AFrameThatFitsAloneIsNeverRefused) {
  EXPECT_EQ(run_crowd(1000 * megabyte, 600, megabyte).refused, 0);
}

TEST(Lanes, OnlyTheFramesThatFitNowhereAreRefused) {
  EXPECT_EQ(run_crowd(250 * megabyte, 10, 26 * megabyte).refused, 8);
}

TEST(GpuTurn, CudaStartsOnlyForWorkThatWillOutlastItsStart) {
  EXPECT_FALSE(will_outlast_gpu_startup(Seconds(0.01), 1, 100'000));
  EXPECT_FALSE(will_outlast_gpu_startup(Seconds(0.25), 50, 200));
  EXPECT_TRUE(will_outlast_gpu_startup(Seconds(0.25), 50, 300));
  EXPECT_FALSE(will_outlast_gpu_startup(Seconds(9), 100, 100));
  EXPECT_FALSE(will_outlast_gpu_startup(Seconds(0.9), 50, std::nullopt));
  EXPECT_TRUE(will_outlast_gpu_startup(Seconds(1.1), 50, std::nullopt));
}

}  // namespace
}  // namespace kernelscope

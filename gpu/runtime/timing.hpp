// Timing GPU work that takes microseconds.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "gpu/runtime/launch.hpp"
#include "gpu/runtime/resources.hpp"

namespace kernelscope::detail {

struct Timing {
  double median_us = 0;
  double spread_us = 0;  // the interquartile range
  int samples = 0;
};

Timing summarise(std::vector<double> samples_us);

struct SampleOptions {
  bool cold_cache = true;
  bool synchronises = false;  // as in Version: such work cannot be queued behind a gate
};

struct MeasureOptions {
  SampleOptions sample = {};
  int repeats = 51;
  std::chrono::duration<double> budget{1.0};  // no sample starts after this, but the first
};

// Times work on one stream with CUDA events. The work is queued behind a gate, a kernel that
// waits for the host for a bounded time, so that the host's launch rate is not what gets timed.
class Stopwatch {
 public:
  explicit Stopwatch(Stream stream);

  // One run, in microseconds. Waits for the stream.
  double sample(const std::function<void()>& enqueue, const SampleOptions& options);

  // Samples after one run to warm up.
  Timing measure(const std::function<void()>& enqueue, const MeasureOptions& options);

  // A copy with 16-byte loads that reads and writes `total_bytes` in all.
  Timing measure_floor(std::size_t total_bytes, const MeasureOptions& options);

 private:
  void evict_cache();

  Stream stream_;
  OwnedEvent start_;
  OwnedEvent stop_;
  Buffer gate_;
  Buffer eviction_;
  unsigned ticket_ = 0;
};

// Bytes a pixel that an operation must read and write. `input_bytes` is the width of gray's
// pixels or of boxes' ids.
int floor_bytes_per_pixel(Operation operation, int input_bytes);

struct StageTime {
  Launch launch;  // the stage's first
  int launches = 0;
  double total_us = 0;
};

// Puts events around every launch. Each pair costs time and keeps kernels from overlapping, so
// the stages add up to more than the whole takes unobserved.
class StageTimer : public LaunchObserver {
 public:
  void before(const Launch& launch, Stream stream) override;
  void after(const Launch& launch, Stream stream) override;

  // The stages since the last call, in order of first launch. Waits for them.
  std::vector<StageTime> collect();

 private:
  struct Pending {
    OwnedEvent start = make_event();
    OwnedEvent stop = make_event();
    Launch launch;
  };
  void drain();

  std::vector<Pending> pool_;
  std::size_t pending_ = 0;
  std::vector<StageTime> stages_;
};

}  // namespace kernelscope::detail

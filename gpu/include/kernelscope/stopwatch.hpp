// Timing work that takes microseconds.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <vector>

#include "kernelscope/launch.hpp"

namespace kernelscope {

struct Timing {
  double median_us = 0;
  double spread_us = 0;  // the interquartile range
  int samples = 0;
  // Those of them that the host took over a millisecond to queue. The gate had given up by then, so
  // they include the GPU's waits for the host.
  int ungated_samples = 0;

  // Whether enough did to reach into the spread.
  [[nodiscard]] bool includes_host_waits() const { return 4 * ungated_samples > samples; }
};

struct Method {
  int repeats = 51;
  std::chrono::duration<double> budget{1.0};  // no sample starts after this, but the first
  bool warm_up = true;                        // one run first, which is not counted
  bool cold_cache = true;
  bool synchronises = false;  // as in Version: such work cannot be queued behind a gate
  bool with_kernels = false;  // time each kernel too, in further runs
};

// The work once and nothing beside it, as a profiler wants.
inline constexpr Method plain_run{
    .repeats = 1, .warm_up = false, .cold_cache = false, .synchronises = true};

struct Measurement {
  Timing timing = {};
  // Medians. The events between kernels take time and keep them from overlapping, so these add up
  // to more than the whole.
  std::vector<KernelReport> kernels = {};
};

// Times the host by the wall clock, and a stream by CUDA events. A stream's work is queued behind
// a gate, a kernel that waits for the host, so that the host's launch rate is not what gets timed.
class Stopwatch {
 public:
  // Runs or queues the work once, and tells the observer, unless that is null, of its launches.
  using Work = std::function<void(LaunchObserver*)>;

  // Calls CUDA only when it first times the device.
  explicit Stopwatch(Stream stream = nullptr);
  Stopwatch(Stopwatch&&) noexcept;
  Stopwatch& operator=(Stopwatch&&) noexcept;
  ~Stopwatch();

  // Waits for the stream. What the work throws ends the measurement. `reset` comes before each run,
  // and is not timed.
  Measurement measure(Memory where, const Work& work, const Method& method = {},
                      const std::function<void()>& reset = {});

  // One plain run of each piece of the stream's work in turn, with one wait for them all.
  std::vector<double> measure_in_turn_us(std::initializer_list<std::function<void()>> pieces);

  // A copy with 16-byte loads that reads and writes `total_bytes` in all.
  Timing measure_floor(std::size_t total_bytes, const Method& method = {});

 private:
  class DeviceTimer;
  struct Sample {
    double microseconds = 0;
    bool is_ungated = false;
  };
  Sample sample(Memory where, const std::function<void()>& run, const Method& method);

  Stream stream_;
  std::unique_ptr<DeviceTimer> device_;
};

}  // namespace kernelscope

#include "kernelscope/stopwatch.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/grids.hpp"
#include "kernelscope/resources.hpp"

namespace kernelscope {
namespace {

using Clock = std::chrono::steady_clock;
using detail::linear_grid;

// The host cannot open the gate while it loads a kernel or a profiler holds it, so the gate
// gives up by itself, after about a millisecond.
constexpr long long gate_patience_cycles = 2'000'000;

// In pinned memory. Each word holds the last ticket for which that happened.
struct Gate {
  unsigned opened;
  unsigned gave_up;
};

__global__ void wait_at_gate(volatile Gate* gate, unsigned ticket) {
  const long long start = clock64();
  while (gate->opened != ticket) {
    if (clock64() - start < gate_patience_cycles) continue;
    gate->gave_up = ticket;
    return;
  }
}

// Reading leaves the cache full of clean lines. Writing would leave dirty ones, and the timed
// work would pay for their write-back.
__global__ void read_through(uint4* zeros, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const uint4 value = zeros[i];
  if ((value.x | value.y | value.z | value.w) != 0) zeros[i] = {};
}

constexpr int copy_threads = 256;

template <int loads>
__global__ void copy_vectors(const uint4* __restrict__ from, uint4* __restrict__ to,
                             std::size_t count) {
  const std::size_t first = std::size_t{blockIdx.x} * copy_threads * loads + threadIdx.x;
  uint4 values[loads];
  for (std::size_t i = 0; i < loads; ++i) {
    if (first + i * copy_threads < count) values[i] = from[first + i * copy_threads];
  }
  for (std::size_t i = 0; i < loads; ++i) {
    if (first + i * copy_threads < count) to[first + i * copy_threads] = values[i];
  }
}

template <int loads>
void enqueue_copy(const Buffer& from, const Buffer& to, Stream stream) {
  const std::size_t count = from.size() / sizeof(uint4);
  const Grid grid = linear_grid((count + loads - 1) / loads, copy_threads);
  copy_vectors<loads>
      <<<grid.blocks, grid.threads, 0, stream>>>(from.as<uint4>(), to.as<uint4>(), count);
  check_cuda(cudaGetLastError(), "launching the floor's copy");
}

Timing summarise(std::vector<double> samples_us) {
  std::sort(samples_us.begin(), samples_us.end());
  const std::size_t last = samples_us.size() - 1;
  return {.median_us = (samples_us[last / 2] + samples_us[(last + 1) / 2]) / 2,
          .spread_us = samples_us[last - last / 4] - samples_us[last / 4],
          .samples = static_cast<int>(samples_us.size())};
}

// The time between two places in a stream.
class Interval {
 public:
  void start(Stream stream) {
    check_cuda(cudaEventRecord(start_.get(), stream), "starting a timer");
  }
  void stop(Stream stream) { check_cuda(cudaEventRecord(stop_.get(), stream), "stopping a timer"); }

  [[nodiscard]] double microseconds() const {
    check_cuda(cudaEventSynchronize(stop_.get()), "waiting for the GPU");
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading a time");
    return 1000.0 * milliseconds;
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const { detail::dismiss(cudaEventDestroy(event)); }
  };
  using Event = std::unique_ptr<CUevent_st, Destroy>;

  static Event make_event() {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreate(&event), "creating an event");
    return Event(event);
  }

  Event start_ = make_event();
  Event stop_ = make_event();
};

// Puts events around every launch, run after run.
class KernelTimer : public LaunchObserver {
 public:
  void before(const Launch& /*launch*/, Stream stream) override {
    // A version that relaunches until stable can launch without bound.
    constexpr std::size_t max_pending = 256;
    if (pending_.size() == max_pending) drain();
    if (pending_.size() == intervals_.size()) intervals_.emplace_back();
    intervals_[pending_.size()].start(stream);
  }

  void after(const Launch& launch, Stream stream) override {
    intervals_[pending_.size()].stop(stream);
    pending_.push_back(launch);
  }

  void end_run() {
    drain();
    samples_us_.resize(totals_us_.size());
    for (std::size_t i = 0; i < totals_us_.size(); ++i) samples_us_[i].push_back(totals_us_[i]);
    totals_us_.clear();
    kernels_ = std::exchange(log_, {}).kernels();
  }

  [[nodiscard]] std::vector<KernelReport> medians() const {
    std::vector<KernelReport> kernels = kernels_;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      kernels[i].total_us = summarise(samples_us_[i]).median_us;
    }
    return kernels;
  }

 private:
  void drain() {
    for (std::size_t i = 0; i < pending_.size(); ++i) {
      log_.after(pending_[i], nullptr);
      const std::vector<KernelReport>& seen = log_.kernels();
      const auto stage = std::find_if(seen.begin(), seen.end(), [&](const KernelReport& kernel) {
        return kernel.stage == pending_[i].stage;
      });
      totals_us_.resize(seen.size());
      totals_us_[stage - seen.begin()] += intervals_[i].microseconds();
    }
    pending_.clear();
  }

  std::vector<Interval> intervals_;
  std::vector<Launch> pending_;
  KernelLog log_;
  std::vector<double> totals_us_;
  std::vector<std::vector<double>> samples_us_;
  std::vector<KernelReport> kernels_;
};

// Calls `run` until the method has its samples or its time is up.
template <class Run>
void repeat(const Method& method, Clock::time_point start, Run run) {
  int samples = 0;
  do {
    run();
  } while (++samples < method.repeats && Clock::now() - start < method.budget);
}

}  // namespace

class Stopwatch::DeviceTimer {
 public:
  Sample sample(const std::function<void()>& run, const Method& method, Stream stream) {
    if (method.cold_cache) evict_cache(stream);
    if (!method.synchronises) close_gate(stream);
    interval_.start(stream);
    run();
    interval_.stop(stream);
    if (!method.synchronises) std::atomic_ref(gate_.as<Gate>()->opened).store(ticket_);
    const double microseconds = interval_.microseconds();
    return {microseconds, !method.synchronises && gate_.as<Gate>()->gave_up == ticket_};
  }

  std::vector<double> sample_in_turn(std::initializer_list<std::function<void()>> pieces,
                                     Stream stream) {
    turns_.resize(pieces.size());
    for (auto turn = turns_.begin(); const auto& run : pieces) {
      turn->start(stream);
      run();
      (turn++)->stop(stream);
    }
    synchronise(stream);
    std::vector<double> times_us(turns_.size());
    std::transform(turns_.begin(), turns_.end(), times_us.begin(),
                   std::mem_fn(&Interval::microseconds));
    return times_us;
  }

 private:
  void evict_cache(Stream stream) {
    if (eviction_.size() == 0) {
      eviction_ = {Allocation::device, 4 * current_device().l2_bytes};
      check_cuda(cudaMemsetAsync(eviction_.data(), 0, eviction_.size(), stream),
                 "clearing a buffer");
    }
    const std::size_t count = eviction_.size() / sizeof(uint4);
    const Grid grid = linear_grid(count, copy_threads);
    read_through<<<grid.blocks, grid.threads, 0, stream>>>(eviction_.as<uint4>(), count);
    check_cuda(cudaGetLastError(), "emptying the cache");
  }

  void close_gate(Stream stream) {
    if (gate_.size() == 0) {
      gate_ = {Allocation::pinned, sizeof(Gate)};
      *gate_.as<Gate>() = {ticket_, ticket_};
    }
    wait_at_gate<<<1, 1, 0, stream>>>(gate_.as<Gate>(), ++ticket_);
    check_cuda(cudaGetLastError(), "launching the timing gate");
  }

  Interval interval_;
  std::vector<Interval> turns_;
  Buffer gate_;
  Buffer eviction_;
  unsigned ticket_ = 0;
};

Stopwatch::Stopwatch(Stream stream) : stream_(stream) {}
Stopwatch::Stopwatch(Stopwatch&&) noexcept = default;
Stopwatch& Stopwatch::operator=(Stopwatch&&) noexcept = default;
Stopwatch::~Stopwatch() = default;

Stopwatch::Sample Stopwatch::sample(Memory where, const std::function<void()>& run,
                                    const Method& method) {
  if (where == Memory::device) {
    if (!device_) device_ = std::make_unique<DeviceTimer>();
    return device_->sample(run, method, stream_);
  }
  const auto start = Clock::now();
  run();
  return {std::chrono::duration<double, std::micro>(Clock::now() - start).count()};
}

Measurement Stopwatch::measure(Memory where, const Work& work, const Method& method,
                               const std::function<void()>& reset) {
  const auto once = [&](LaunchObserver* observer) {
    if (reset) reset();
    return sample(where, [&] { work(observer); }, method);
  };
  const auto start = Clock::now();
  if (method.warm_up) once(nullptr);
  std::vector<double> samples_us;
  int ungated = 0;
  repeat(method, start, [&] {
    const Sample taken = once(nullptr);
    samples_us.push_back(taken.microseconds);
    ungated += taken.is_ungated ? 1 : 0;
  });
  Timing timing = summarise(std::move(samples_us));
  timing.ungated_samples = ungated;

  KernelTimer timer;
  if (method.with_kernels && where == Memory::device) {
    repeat(method, Clock::now(), [&] {
      once(&timer);
      timer.end_run();
    });
  }
  return {timing, timer.medians()};
}

std::vector<double> Stopwatch::measure_in_turn_us(
    std::initializer_list<std::function<void()>> pieces) {
  if (!device_) device_ = std::make_unique<DeviceTimer>();
  return device_->sample_in_turn(pieces, stream_);
}

Timing Stopwatch::measure_floor(std::size_t total_bytes, const Method& method) {
  const std::size_t bytes = (total_bytes / 2 / sizeof(uint4) + 1) * sizeof(uint4);
  const Buffer from(Allocation::device, bytes);
  const Buffer to(Allocation::device, bytes);
  check_cuda(cudaMemsetAsync(from.data(), 0x5a, bytes, stream_), "filling a buffer");
  Method gated = method;
  gated.synchronises = gated.with_kernels = false;
  const auto time = [&](auto enqueue) {
    const Work copy = [&](LaunchObserver* /*observer*/) { enqueue(from, to, stream_); };
    return measure(Memory::device, copy, gated).timing;
  };
  // Which copy is faster depends on the size, and a floor should not flatter us.
  const Timing single = time(enqueue_copy<1>);
  const Timing batched = time(enqueue_copy<4>);
  return single.median_us < batched.median_us ? single : batched;
}

}  // namespace kernelscope

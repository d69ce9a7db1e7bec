#include "gpu/runtime/timing.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "gpu/runtime/check.hpp"
#include "gpu/runtime/device.hpp"
#include "gpu/runtime/plane.hpp"

namespace kernelscope::detail {
namespace {

// The host cannot open the gate while it loads a kernel or a profiler holds it, so the gate
// gives up by itself, after about a millisecond.
constexpr long long gate_patience_cycles = 2'000'000;

__global__ void wait_at_gate(const volatile unsigned* opened, unsigned ticket) {
  const long long start = clock64();
  while (*opened != ticket && clock64() - start < gate_patience_cycles) {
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
  check(cudaGetLastError(), "launching the floor's copy");
}

Buffer zeroed(std::size_t bytes, Stream stream) {
  Buffer buffer(Allocation::device, bytes);
  check(cudaMemsetAsync(buffer.data(), 0, bytes, stream), "clearing a buffer");
  return buffer;
}

double microseconds_between(const OwnedEvent& start, const OwnedEvent& stop) {
  check(cudaEventSynchronize(stop.get()), "waiting for the GPU");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "reading a time");
  return 1000.0 * milliseconds;
}

}  // namespace

Timing summarise(std::vector<double> samples_us) {
  if (samples_us.empty()) return {};
  std::sort(samples_us.begin(), samples_us.end());
  const std::size_t last = samples_us.size() - 1;
  return {.median_us = (samples_us[last / 2] + samples_us[(last + 1) / 2]) / 2,
          .spread_us = samples_us[last - last / 4] - samples_us[last / 4],
          .samples = static_cast<int>(samples_us.size())};
}

Stopwatch::Stopwatch(Stream stream)
    : stream_(stream),
      start_(make_event()),
      stop_(make_event()),
      gate_(Allocation::pinned, sizeof ticket_) {
  *gate_.as<unsigned>() = ticket_;
}

void Stopwatch::evict_cache() {
  if (eviction_.size() == 0) eviction_ = zeroed(4 * current_device().l2_bytes, stream_);
  const std::size_t count = eviction_.size() / sizeof(uint4);
  const Grid grid = linear_grid(count, copy_threads);
  read_through<<<grid.blocks, grid.threads, 0, stream_>>>(eviction_.as<uint4>(), count);
  check(cudaGetLastError(), "emptying the cache");
}

double Stopwatch::sample(const std::function<void()>& enqueue, const SampleOptions& options) {
  if (options.cold_cache) evict_cache();
  ++ticket_;
  if (!options.synchronises) {
    wait_at_gate<<<1, 1, 0, stream_>>>(gate_.as<unsigned>(), ticket_);
    check(cudaGetLastError(), "launching the timing gate");
  }
  check(cudaEventRecord(start_.get(), stream_), "starting a timer");
  enqueue();
  check(cudaEventRecord(stop_.get(), stream_), "stopping a timer");
  std::atomic_ref(*gate_.as<unsigned>()).store(ticket_);
  return microseconds_between(start_, stop_);
}

Timing Stopwatch::measure(const std::function<void()>& enqueue, const MeasureOptions& options) {
  const auto deadline = std::chrono::steady_clock::now() + options.budget;
  sample(enqueue, options.sample);
  std::vector<double> samples;
  do {
    samples.push_back(sample(enqueue, options.sample));
  } while (std::cmp_less(samples.size(), options.repeats) &&
           std::chrono::steady_clock::now() < deadline);
  return summarise(std::move(samples));
}

Timing Stopwatch::measure_floor(std::size_t total_bytes, const MeasureOptions& options) {
  const std::size_t bytes = (total_bytes / 2 / sizeof(uint4) + 1) * sizeof(uint4);
  const Buffer from(Allocation::device, bytes);
  const Buffer to(Allocation::device, bytes);
  check(cudaMemsetAsync(from.data(), 0x5a, bytes, stream_), "filling a buffer");
  MeasureOptions gated = options;
  gated.sample.synchronises = false;
  // Which copy is faster depends on the size, and a floor should not flatter us.
  const Timing single = measure([&] { enqueue_copy<1>(from, to, stream_); }, gated);
  const Timing batched = measure([&] { enqueue_copy<4>(from, to, stream_); }, gated);
  return single.median_us < batched.median_us ? single : batched;
}

int floor_bytes_per_pixel(Operation operation, int input_bytes) {
  switch (operation) {
    case Operation::gray:
      return input_bytes + 1;
    case Operation::label:
      return 5;
    case Operation::boxes:
      return input_bytes;
    default:
      return 2;
  }
}

void StageTimer::before(const Launch& launch, Stream stream) {
  // A version that relaunches until stable can launch without bound.
  constexpr std::size_t max_pending = 256;
  if (pending_ == max_pending) drain();
  if (pending_ == pool_.size()) pool_.emplace_back();
  pool_[pending_].launch = launch;
  check(cudaEventRecord(pool_[pending_].start.get(), stream), "starting a timer");
}

void StageTimer::after(const Launch& /*launch*/, Stream stream) {
  check(cudaEventRecord(pool_[pending_].stop.get(), stream), "stopping a timer");
  ++pending_;
}

void StageTimer::drain() {
  const std::size_t count = std::exchange(pending_, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const Pending& timed = pool_[i];
    auto stage = std::find_if(stages_.begin(), stages_.end(), [&](const StageTime& known) {
      return known.launch.stage == timed.launch.stage;
    });
    if (stage == stages_.end()) stage = stages_.insert(stage, StageTime{.launch = timed.launch});
    ++stage->launches;
    stage->total_us += microseconds_between(timed.start, timed.stop);
  }
}

std::vector<StageTime> StageTimer::collect() {
  drain();
  return std::exchange(stages_, {});
}

}  // namespace kernelscope::detail

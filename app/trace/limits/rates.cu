// Each kernel here keeps one unit as busy as it can be. Its rate is its count over its time.
#include <map>
#include <mutex>

#include "app/trace/limits/rates.hpp"
#include "app/trace/probes/probed_kernels.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::trace {
namespace {

using u32 = std::uint32_t;

enum class Load : std::uint8_t {
  integer,
  multiply,
  single,
  special,
  doubles,
  shared,
  shuffle,
  l1,
  constant,
  l2_load,
  l2_store,
  l2_line_load,
  l2_line_store,
  shared_atomic,
  spread_atomic,
  same_atomic
};

constexpr int rate_threads = 256;
constexpr int chains = 8;  // of steps that do not wait for each other, in each thread
constexpr int unrolled = 8;
constexpr u32 words_in_line = cache_line_bytes / sizeof(u32);
constexpr u32 words_in_sector = sector_bytes / sizeof(u32);

__constant__ u32 constant_table[warp_lanes];

// `words` is a power of two of zeros, which fit in the L2 cache.
struct Work {
  u32* memory;
  u32 words;
  u32 zero;
  int rounds;
};

template <Load load>
__device__ u32 step(u32 value, double& real, u32 turn, u32* shared, const Work& work) {
  const u32 lane = threadIdx.x % warp_lanes;
  const u32 thread = blockIdx.x * rate_threads + threadIdx.x;
  const auto word = [&](u32 index) { return work.memory + (index & (work.words - 1)); };
  const u32 streamed = (thread + turn * gridDim.x * rate_threads) * 4;
  // A cache line for each lane.
  u32* const scattered = word(streamed / 4 * (words_in_line + words_in_sector));
  const float single = __uint_as_float(value);
  if (load == Load::integer) return __funnelshift_l(value, lane, work.zero);
  if (load == Load::multiply) return value * value + work.zero;
  if (load == Load::single) return __float_as_uint(fmaf(single, single, 0.5F));
  if (load == Load::special) asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+r"(value));
  if (load == Load::doubles) real = fma(real, real, 0.5);
  if (load == Load::shared) return shared[lane * banks + value];
  if (load == Load::shuffle) return __shfl_xor_sync(~0U, value, 1);
  // A line for each lane, and a bank too.
  if (load == Load::l1) return work.memory[lane * (words_in_line + 1) + value];
  if (load == Load::constant) return constant_table[lane + value];
  if (load == Load::l2_load) {
    const uint4 loaded = __ldcg(reinterpret_cast<const uint4*>(word(streamed)));
    return value | loaded.x | loaded.y | loaded.z | loaded.w;
  }
  if (load == Load::l2_store) *reinterpret_cast<uint4*>(word(streamed)) = {};
  if (load == Load::l2_line_load) return value | __ldcg(scattered);
  if (load == Load::l2_line_store) *scattered = 0;
  if (load == Load::shared_atomic) atomicAdd(&shared[lane * banks], work.zero);
  if (load == Load::spread_atomic) atomicAdd(word(streamed / 4 * words_in_sector), work.zero);
  if (load == Load::same_atomic) atomicAdd(word(lane * work.zero), work.zero);
  return value;
}

template <Load load>
__global__ void keep_busy(Work work) {
  __shared__ u32 shared[warp_lanes * banks];
  for (int i = threadIdx.x; i < warp_lanes * banks; i += rate_threads) shared[i] = work.zero;
  __syncthreads();
  u32 values[chains];
  double reals[chains];
  for (int i = 0; i < chains; ++i) {
    values[i] = (threadIdx.x + i) * work.zero;
    reals[i] = values[i];
  }
  for (int round = 0; round < work.rounds; ++round) {
#pragma unroll
    for (int i = 0; i < chains * unrolled; ++i) {
      values[i % chains] = step<load>(values[i % chains], reals[i % chains],
                                      round * chains * unrolled + i, shared, work);
    }
  }
  double kept = 0;
  for (int i = 0; i < chains; ++i) kept += load == Load::doubles ? reals[i] : values[i];
  if (work.zero != 0) *work.memory = static_cast<u32>(kept);
}

__global__ void do_nothing() {}

// Each load waits for the one before.
__global__ void chase(Work work) {
  constexpr u32 far = 33 * words_in_line;
  u32 at = 0;
  for (int i = 0; i < work.rounds; ++i) at += far + __ldcg(work.memory + (at & (work.words - 1)));
  if (work.zero != 0) *work.memory = at;
}

// Between two ticks of the timer, which on some GPUs are a microsecond apart.
__global__ void count_cycles(double* in_a_microsecond) {
  const auto tick_after = [](Count nanoseconds) {
    for (Count now = 0;;) {
      asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
      if (now > nanoseconds) return now;
    }
  };
  const Count start = tick_after(tick_after(0));
  const long long first_cycle = clock64();
  const Count end = tick_after(start + 200'000);
  *in_a_microsecond =
      1e3 * static_cast<double>(clock64() - first_cycle) / static_cast<double>(end - start);
}

class RateMeter {
 public:
  RateMeter(Stopwatch& stopwatch, Stream stream)
      : stopwatch_(stopwatch), stream_(stream), memory_(stream), device_(current_device()) {
    while (std::size_t{work_.words} * sizeof(u32) * 8 <= device_.l2_bytes) work_.words *= 2;
    work_.memory = memory_.zeros<u32>(work_.words);
  }

  Rates measure() {
    constexpr int schedulers = 4;  // of a multiprocessor, each of which issues once a cycle
    constexpr int many_blocks = 1 << 17;
    constexpr double sectors_of_vectors = 1.0 * warp_lanes * sizeof(uint4) / sector_bytes;
    const std::size_t copied = std::max<std::size_t>(8 * device_.l2_bytes, 64 << 20);
    Rates rates{.multiprocessors = device_.multiprocessors,
                .l2_bytes = usable_l2_share * static_cast<double>(device_.l2_bytes)};
    // This also wakes the GPU up to its full clock.
    const double copy_us = stopwatch_.measure_floor(copied, {.repeats = 5}).median_us;
    rates.launch_us = launch_us_ = time([&] { do_nothing<<<1, warp_lanes, 0, stream_>>>(); });
    rates.dram_bytes = static_cast<double>(copied) / (copy_us - launch_us_);
    rates.blocks =
        many_blocks / time([&] { do_nothing<<<many_blocks, warp_lanes, 0, stream_>>>(); });
    rates.integer = rate_of<Load::integer>();
    rates.multiply = rate_of<Load::multiply>();
    rates.single = rate_of<Load::single>();
    rates.special = rate_of<Load::special>();
    rates.doubles = rate_of<Load::doubles>();
    rates.wavefronts = warp_lanes * rate_of<Load::shared>();
    rates.shuffles = rate_of<Load::shuffle>();
    rates.cache_lines = warp_lanes * rate_of<Load::l1>();
    rates.constant_addresses = warp_lanes * rate_of<Load::constant>();
    rates.l2_loads = sectors_of_vectors * rate_of<Load::l2_load>();
    rates.l2_stores = sectors_of_vectors * rate_of<Load::l2_store>();
    rates.l2_line_loads = warp_lanes * rate_of<Load::l2_line_load>();
    rates.l2_line_stores = warp_lanes * rate_of<Load::l2_line_store>();
    rates.shared_atomics = warp_lanes * rate_of<Load::shared_atomic>();
    rates.spread_atomics = warp_lanes * rate_of<Load::spread_atomic>();
    rates.same_atomics = warp_lanes * rate_of<Load::same_atomic>(1, warp_lanes);
    rates.l2_wait_us = wait_for_load(false);
    rates.dram_wait_us = wait_for_load(true);
    rates.block_wait_us = wait_for_block();
    rates.cycles = measure_clock(stream_);
    rates.instructions = schedulers * device_.multiprocessors * rates.cycles;
    return rates;
  }

 private:
  // Without the launch's own time, once that is known.
  double time(const std::function<void()>& launch, bool is_cold = false) {
    const auto work = [&](LaunchObserver* /*observer*/) {
      launch();
      check_cuda(cudaGetLastError(), "measuring the GPU's rates");
    };
    const Method method{
        .repeats = 3, .budget = std::chrono::milliseconds(5), .cold_cache = is_cold};
    return stopwatch_.measure(Memory::device, work, method).timing.median_us - launch_us_;
  }

  // In steps of a warp. It takes more and more rounds, until they take long enough to time.
  template <Load load>
  double rate_of(int blocks_each = 4, int threads = rate_threads) {
    constexpr double long_enough_us = 100;
    const int blocks = blocks_each * device_.multiprocessors;
    for (work_.rounds = 1;; work_.rounds *= 4) {
      const double us = time([&] { keep_busy<load><<<blocks, threads, 0, stream_>>>(work_); });
      if (us > long_enough_us)
        return 1.0 * blocks * threads / warp_lanes * work_.rounds * chains * unrolled / us;
    }
  }

  double wait_for_load(bool is_cold) {
    work_.rounds = 200;
    return time([&] { chase<<<1, 1, 0, stream_>>>(work_); }, is_cold) / work_.rounds;
  }

  // With all its shared memory, a block has a multiprocessor to itself.
  double wait_for_block() {
    constexpr int waves = 200;
    int bytes = 0;
    check_cuda(
        cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device_.index),
        "asking about the GPU");
    check_cuda(cudaFuncSetAttribute(do_nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
               "asking for shared memory");
    return time([&] {
             do_nothing<<<waves * device_.multiprocessors, rate_threads, bytes, stream_>>>();
           }) /
           waves;
  }

  Stopwatch& stopwatch_;
  Stream stream_;
  ProbeMemory memory_;
  DeviceFacts device_;
  Work work_{nullptr, 1 << 14, 0, 0};
  double launch_us_ = 0;
};

}  // namespace

const Rates& rates_of_this_gpu(Stopwatch& stopwatch, Stream stream) {
  static std::mutex mutex;
  static std::map<int, Rates> known;
  const std::scoped_lock lock(mutex);
  const int device = current_device().index;
  if (!known.contains(device)) known.emplace(device, RateMeter(stopwatch, stream).measure());
  return known.at(device);
}

double measure_clock(Stream stream) {
  ProbeMemory memory(stream);
  auto* const cycles = memory.zeros<double>(1);
  count_cycles<<<1, 1, 0, stream>>>(cycles);
  check_cuda(cudaGetLastError(), "measuring the GPU's clock");
  return memory.fetch<double>(cycles, 1).front();
}

}  // namespace kernelscope::trace

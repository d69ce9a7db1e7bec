#include "app/trace/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "app/trace/heat.hpp"
#include "app/trace/limits/rates.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::trace {
namespace {

// Lets the stopwatch see one kernel's first launch alone, which it may replace.
class FirstLaunch : public LaunchObserver {
 public:
  FirstLaunch(const Launch& wanted, LaunchObserver* timer, ProbedKernels* probed)
      : wanted_(wanted), timer_(timer), probed_(probed) {}

  void before(const Launch& launch, Stream stream) override {
    if (is_wanted(launch) && timer_ != nullptr) timer_->before(launch, stream);
  }

  bool replace(const Launch& launch, void** arguments, Stream /*stream*/) override {
    if (!is_wanted(launch) || probed_ == nullptr) return false;
    probed_->launch(launch, Probes::clocks, arguments);
    return true;
  }

  void after(const Launch& launch, Stream stream) override {
    if (!is_wanted(launch)) return;
    // With no kernel, the stopwatch asks CUDA for no facts.
    if (timer_ != nullptr) timer_->after({launch.stage, nullptr, launch.grid}, stream);
    is_done_ = true;
  }

 private:
  [[nodiscard]] bool is_wanted(const Launch& launch) const {
    return !is_done_ && is_same_kernel(launch, wanted_);
  }

  const Launch& wanted_;
  LaunchObserver* timer_;
  ProbedKernels* probed_;
  bool is_done_ = false;
};

double tail_of(const Timeline& timeline) {
  constexpr int moments = 1000;
  std::array<int, moments + 2> running{};
  const auto moment_at = [&](float us) {
    return static_cast<std::size_t>(std::ceil(us / timeline.figures.length_us * moments));
  };
  for (const BlockSpan& span : timeline.spans) {
    ++running.at(moment_at(span.start_us));
    --running.at(moment_at(span.end_us));
  }
  std::partial_sum(running.begin(), running.end(), running.begin());
  const int most = std::ranges::max(running);
  int busy = moments;
  while (4 * running.at(busy - 1) < most && busy > 1) --busy;
  return timeline.figures.length_us * (moments - busy) / moments;
}

}  // namespace

Timeline timeline_of(std::span<const BlockClock> clocks, double cycles_per_us) {
  // The timer lags by up to one of its ticks, so of a multiprocessor's readings the one that is
  // furthest ahead of its cycles ties the two best.
  struct Origin {
    Count cycle;
    double us;
  };
  std::map<std::uint32_t, Origin> origins;
  const auto time_of = [&](Count cycle, const Origin& origin) {
    return origin.us +
           static_cast<double>(static_cast<std::int64_t>(cycle - origin.cycle)) / cycles_per_us;
  };
  for (const BlockClock& clock :
       clocks.first(std::min<Count>(clocks.size(), BlockClock::with_timer))) {
    const Origin reading{clock.start_cycle,
                         static_cast<std::int32_t>(clock.start_ns - clocks.front().start_ns) / 1e3};
    Origin& origin = origins.try_emplace(clock.multiprocessor, reading).first->second;
    if (reading.us > time_of(reading.cycle, origin)) origin = reading;
  }
  Timeline timeline;
  if (clocks.empty()) return timeline;
  for (std::uint32_t block = 0; const BlockClock& clock : clocks) {
    const Origin& origin =
        origins.try_emplace(clock.multiprocessor, Origin{clock.start_cycle, 0}).first->second;
    timeline.spans.push_back(
        {static_cast<float>(time_of(clock.start_cycle, origin)),
         static_cast<float>(time_of(std::max(clock.start_cycle + 1, clock.end_cycle), origin)),
         block++, clock.multiprocessor});
  }
  std::vector<BlockSpan>& spans = timeline.spans;
  const auto middle = spans.begin() + std::ssize(spans) / 2;
  std::ranges::nth_element(spans, middle, {}, &BlockSpan::duration_us);
  timeline.figures.median_block_us = middle->duration_us();
  timeline.figures.longest_block_us =
      std::ranges::max(spans, {}, &BlockSpan::duration_us).duration_us();
  std::ranges::sort(spans, {}, &BlockSpan::start_us);
  for (const float first = spans.front().start_us; BlockSpan& span : spans) {
    span.start_us -= first;
    span.end_us -= first;
    timeline.figures.length_us = std::max<double>(timeline.figures.length_us, span.end_us);
  }
  timeline.figures.multiprocessors = static_cast<int>(origins.rbegin()->first) + 1;
  timeline.figures.tail_us = tail_of(timeline);
  return timeline;
}

std::string slowdown_text(const TimelineFigures& figures) {
  const double percent = 100 * (figures.probes_slowdown - 1);
  return percent < 0.5 ? "The probes did not slow this launch"
                       : fmt::format("The probes slowed this launch by {:.0f}%", percent);
}

void thin_out(Timeline& timeline) {
  constexpr std::size_t most = 40'000;
  // An odd stride through the order of their starts favours no multiprocessor.
  const std::size_t stride = timeline.spans.size() / most | 1U;
  std::size_t seen = 0;
  std::erase_if(timeline.spans, [&](const BlockSpan& span) {
    return seen++ % stride != 0 && span.duration_us() < timeline.figures.length_us / 20;
  });
}

Timeline time_blocks(ProbedKernels& probed, Stopwatch& stopwatch, const Runnable& version,
                     const Launch& launch) {
  constexpr Count most_blocks = 1 << 21;
  const Count blocks = blocks_in(launch.grid);
  if (blocks > most_blocks) return {};
  ProbeMemory memory(probed.stream());
  BlockClock* const clocks = memory.zeros<BlockClock>(blocks);
  probed.tell(launch.kernel, Probes::clocks, ClockControl{clocks});
  const auto time = [&](ProbedKernels* replacing) {
    const Method method{.repeats = 5,
                        .budget = std::chrono::milliseconds(5),
                        .warm_up = false,
                        .synchronises = version.synchronises,
                        .with_kernels = true};
    const auto work = [&](LaunchObserver* timer) {
      FirstLaunch first(launch, timer, replacing);
      version.enqueue(&first);
    };
    const Measurement measured = stopwatch.measure(Memory::device, work, method, version.reset);
    if (measured.kernels.empty()) throw Error("its kernels differ from run to run");
    return measured.kernels.front().total_us;
  };
  const double plain_us = time(nullptr);
  const double probed_us = time(&probed);
  Timeline timeline =
      timeline_of(memory.fetch<BlockClock>(clocks, blocks), measure_clock(probed.stream()));
  timeline.figures.multiprocessors =
      std::max(timeline.figures.multiprocessors, current_device().multiprocessors);
  timeline.figures.probes_slowdown = probed_us / plain_us;
  return timeline;
}

}  // namespace kernelscope::trace

// The measuring service: it times, traces and checks trials, of built-in versions and of users'
// kernels. Only one Meter of the process measures at a time.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "app/measure/tracer.hpp"
#include "app/measure/trial.hpp"
#include "app/measure/workload.hpp"

namespace kernelscope {

// While one of these exists, no CPU version is timed, as other work has the cores. Making one waits
// for the measurement that is under way.
class BusyCores {
 public:
  BusyCores();
  BusyCores(const BusyCores&) = delete;
  BusyCores& operator=(const BusyCores&) = delete;
  ~BusyCores();

  static bool exist();
};

struct Floor {
  Timing timing = {};
  std::size_t bytes = 0;
};

// With pinned memory.
struct Transfers {
  Timing upload = {};    // of the input
  Timing download = {};  // of the output, or of the boxes with their sorting
};

// Works on whatever the chain has loaded, and leaves the last run's outputs in it. What goes wrong
// with a version goes into its trial; only an ArgumentError is thrown.
class Meter {
 public:
  explicit Meter(Chain& chain)
      : chain_(chain), stopwatch_(chain.stream()), tracer_(chain, stopwatch_) {}

  // Loads the chain, and forgets the reference's answer.
  void load(const ChainInput& input);
  void load(const AnyView& pixels, const AnyView& intensity = {}) {
    load(ChainInput{pixels, intensity});
  }

  // Each passes over the trials that have their result already, so it can go on where it stopped.
  void time(std::span<Trial> trials, const TimingOptions& options);
  void verify(std::span<Trial> trials, const TimingOptions& options);
  // The version's own shape first. If that one takes too long, the rest are not tried.
  void sweep(std::span<Trial> shapes, const TimingOptions& options);

  // In place of verify(), by which the first rung or the reference is right.
  void check_against(const OutsideAnswer& outside, Trial& trial, const TimingOptions& options);

  // Looks for races in a user's rung that has been checked, and for reads of what nothing wrote.
  void check_shared(Trial& trial, const TimingOptions& options);

  // Of a GPU version, with its verdicts, and the warps of `pixel` if it is in the image. verify()
  // then checks the answer of the very run that was counted.
  void trace(Trial& trial, std::optional<trace::Pixel> pixel, const TimingOptions& options);

  // For a result that is wanted now. It waits for no other measurement, and has a timing only if
  // none was under way and the version had run before. The method says only `with_kernels`.
  // Returns whether the run came to its end.
  bool preview(Trial& trial, const TimingOptions& options);

  // The reference's, which is kept for as long as the question is the same. Null if cancelled.
  // Throws a KernelError if it takes a user's rung that fails.
  const Answer* expected(const Settings& settings, const TimingOptions& options);
  [[nodiscard]] bool knows_expected(const Settings& settings) const;

  // These need a GPU, and are empty if cancelled. They take their settings' default version there.
  std::optional<Floor> floor(const Settings& settings, const TimingOptions& options);
  std::optional<Transfers> transfers(const Settings& settings, const TimingOptions& options);

 private:
  void attempt(Trial& trial, const TimingOptions& options, const std::function<void()>& work);
  void check(Trial& trial, const TimingOptions& options);
  std::unique_ptr<Workload> prepare(const Settings& settings, const TimingOptions& options);
  Answer compute(const Settings& settings, const TimingOptions& options);
  void record(Trial& trial, Workload::Run run, const Workload& workload,
              const TimingOptions& options);

  Chain& chain_;
  Stopwatch stopwatch_;
  Tracer tracer_;
  std::optional<std::pair<Settings, Answer>> expected_;
};

}  // namespace kernelscope

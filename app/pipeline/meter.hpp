// The measuring service: it times, traces and checks trials, of built-in versions and of users'
// kernels. Only one Meter of the process measures at a time.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "app/pipeline/deadline.hpp"
#include "app/pipeline/sam_calls.hpp"
#include "app/pipeline/tracer.hpp"
#include "app/pipeline/trial.hpp"

namespace kernelscope::pipeline {

struct Terms {
  Method method = {};        // the Meter fills in `synchronises`
  Seconds patience{10.0};    // a version that relaunches is stopped if one run takes longer
  bool whole_chain = false;  // every step, not the last alone; not for a user's kernel
  // A user's kernel is checked by what its last timed run wrote, so skipping work cannot pay.
  bool checks_timed = false;
  // Once it says so, nothing more is started, and what was under way leaves no result.
  std::function<bool()> cancelled = {};
  std::function<void()> after_each = {};  // trial of a list

  [[nodiscard]] bool is_cancelled() const { return cancelled && cancelled(); }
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
  explicit Meter(Chain& chain) : chain_(chain), stopwatch_(chain.stream()), tracer_(chain) {}

  // Loads the chain, and forgets the reference's answer.
  void load(const AnyView& input, const AnyView& intensity = {});

  // Each passes over the trials that have their result already, so it can go on where it stopped.
  void time(std::span<Trial> trials, const Terms& terms);
  void verify(std::span<Trial> trials, const Terms& terms);
  // That call on the loaded masks, by each trial's version.
  void time(const SamCall& call, std::span<Trial> trials, const Terms& terms);
  // The version's own shape first. If that one takes too long, the rest are not tried.
  void sweep(std::span<Trial> shapes, const Terms& terms);

  // Of a GPU version, with the warps of `pixel` if it is in the image. It is not timed, and
  // verify() then checks the answer of this very run.
  void trace(Trial& trial, std::optional<trace::Pixel> pixel, const Terms& terms);

  // For a result that is wanted now. It waits for no other measurement, and has a timing only if
  // none was under way and the version had run before. The method says only `with_kernels`.
  // Returns whether the run came to its end.
  bool glance(Trial& trial, const Terms& terms);

  // The reference's, which is kept for as long as the question is the same. Null if cancelled.
  // Throws a KernelError if it takes a user's rung that fails.
  const Answer* expected(const Settings& settings, const Terms& terms);
  [[nodiscard]] bool knows_expected(const Settings& settings) const;

  // These need a GPU, and are empty if cancelled. They take their settings' default version there.
  std::optional<Floor> floor(const Settings& settings, const Terms& terms);
  std::optional<Floor> floor(const SamCall& call, const Terms& terms);
  std::optional<Transfers> transfers(const Settings& settings, const Terms& terms);

  // The whole chain as the library's FusedChain, by `tuned` whatever was chosen. Empty if
  // cancelled.
  std::optional<Timing> fused(const Settings& settings, const Terms& terms);

 private:
  void attempt(Trial& trial, const Terms& terms, const std::function<void()>& work);
  void check(Trial& trial, const Terms& terms);
  void prepare(const Settings& settings, const Terms& terms);
  Measurement measure(const Terms& terms, Method method);
  Measurement measure_fitted(const Settings& settings, const Terms& terms);
  std::optional<Floor> floor_of(std::size_t bytes, const Terms& terms);
  void record(Trial& trial, Measurement measured, const Terms& terms);

  Chain& chain_;
  Stopwatch stopwatch_;
  Tracer tracer_;
  std::optional<std::pair<Settings, Answer>> expected_;
};

}  // namespace kernelscope::pipeline

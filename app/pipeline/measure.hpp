// Timing a version, a block shape or the floor. Each call is one step of a ladder or a sweep.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "app/pipeline/chain.hpp"
#include "app/pipeline/deadline.hpp"
#include "gpu/runtime/timing.hpp"

namespace kernelscope::pipeline {

using detail::StageTime;
using detail::Timing;

struct Method {
  int repeats = 51;  // 1 makes one plain run, with no warm-up, for a profiler
  bool cold_cache = true;
  Seconds budget{1.0};       // no more samples after this
  Seconds patience{10.0};    // a version that relaunches is stopped if one run takes longer
  bool whole_chain = false;  // every stage, not the operation alone; not for a user's kernel
  bool with_stages = false;  // time each kernel too, in further runs
  std::function<bool()> cancelled = {};
};

struct Measurement {
  bool gave_up = false;  // out of patience, or cancelled; there is then no timing
  Timing timing = {};    // by CUDA events, or by the wall clock for a CPU version
  BlockShape block = {};
  std::size_t workspace_bytes = 0;
  std::vector<StageTime> stages = {};           // medians
  std::vector<detail::KernelFacts> facts = {};  // one for each stage
};

struct Transfers {
  Timing upload;    // of the input
  Timing download;  // of the output, or of the boxes with their sorting
};

// Times runs on whatever the chain has loaded, and leaves their outputs in it.
class Meter {
 public:
  explicit Meter(Chain& chain) : chain_(chain) {}

  Measurement measure(const Settings& settings, const Method& method = {});

  // These need a GPU.
  Timing measure_floor(const Settings& settings, const Method& method = {});
  Transfers measure_transfers(const Method& method = {});  // of the last run, with pinned memory
  detail::Stopwatch& stopwatch();

 private:
  void run(const Method& method, detail::LaunchObserver* observer = nullptr);
  double sample(const Method& method, detail::LaunchObserver* observer = nullptr);
  Timing time_runs(const Method& method);
  std::vector<StageTime> time_stages(const Method& method);

  Chain& chain_;
  std::optional<detail::Stopwatch> stopwatch_;
};

// The bytes that the operation, or its whole chain, must read and write for that input.
std::size_t floor_bytes(const Settings& settings, const Raster& input, bool whole_chain = false);

// The shapes of a sweep that the version accepts, by width and then height: widths from 8 to 1024
// and heights from 1 to 64 in powers of two, and the one it prefers. If it accepts only a dozen,
// all of those.
std::vector<BlockShape> sweep_shapes(const BlockRule& rule);

}  // namespace kernelscope::pipeline

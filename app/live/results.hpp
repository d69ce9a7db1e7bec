// Everything that the background threads have found out, as plain values.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/chain/level_advice.hpp"
#include "app/chain/objects.hpp"
#include "app/live/depiction.hpp"
#include "app/live/loader.hpp"
#include "app/live/record.hpp"
#include "app/measure/meter.hpp"
#include "app/measure/saved_bench.hpp"
#include "app/measure/version_code.hpp"
#include "kernelscope/device.hpp"

namespace kernelscope::live {

struct Machine {
  std::optional<DeviceFacts> gpu = {};
  std::string gpu_problem = {};  // why there is none
};

struct Request {
  std::shared_ptr<const Image> image = {};
  Settings settings = {};    // up to the chosen step, which is shown and has the ladder
  Settings chain = {};       // all of it, whose steps are timed
  SharedKernel kernel = {};  // its file's rungs are on the ladder, chosen or not
  int retimings = 0;         // each one measures everything again
  int sweeps = 0;            // each one sweeps the chosen version
  bool traces = false;
  std::optional<trace::Pixel> pixel = {};  // whose warps the chosen version's trace follows
  TableOptions table = {};
  std::shared_ptr<const SavedBench> baseline = {};

  [[nodiscard]] StepId chosen() const { return settings.last().id(); }
  [[nodiscard]] Operation operation() const { return chosen().operation; }
  friend bool operator==(const Request&, const Request&) = default;
};

// In the units of the levels that cut it.
struct Histogram {
  std::vector<std::uint32_t> counts = {};
  double start = 0;
  double bin_width = 1;
};

struct StepResult {
  Layer input = {};
  Layer output = {};  // null if the next step absorbed it; for a table, the ids that it keeps
  // From the step's inspector, if it has one.
  Layer cells = {};
  Histogram histogram = {};
  Depiction depiction = {};  // of an output of Kind::other

  // Null for an array.
  [[nodiscard]] const Layer& painted() const {
    return depiction.picture || is_array() ? depiction.picture : output;
  }
  [[nodiscard]] bool is_array() const { return !depiction.plot.curves.empty(); }
};

// The rows of a table that the request keeps.
struct KeptTable {
  static constexpr int bins_per_doubling = 4;

  Objects objects = {};
  std::vector<Box> boxes = {};            // where they lie on show, by the ids of their pixels
  std::vector<std::uint32_t> names = {};  // those boxes' ids in the table
  std::vector<std::uint32_t> area_counts = {};  // of all the rows, by the logarithm of their area

  // Of one of those boxes itself.
  [[nodiscard]] std::uint32_t name_of(const Box& box) const {
    return names.at(&box - boxes.data());
  }
};

// What one run computed.
struct Snapshot {
  Request request = {};
  Layer input = {};
  std::map<StepId, StepResult> steps = {};
  Findings findings = {};  // of the chosen step
  KeptTable table = {};
  Figures figures = {};
  std::optional<LevelAdvice> advice = {};
  // By the wall clock: running the steps, then copying and inspecting their outputs.
  double run_us = 0;
  double keep_us = 0;

  [[nodiscard]] const StepResult& result() const { return steps.at(request.chosen()); }
  [[nodiscard]] const Layer& output() const { return result().output; }
  [[nodiscard]] Kind kind() const { return kind_after(request.settings, request.chosen()); }
  // Of the objects, if it has any.
  [[nodiscard]] std::optional<std::int64_t> count() const;
  // The id that is no object in that step's output, if any.
  [[nodiscard]] std::optional<std::uint32_t> background_after(StepId step) const;
};

// The result on show against one that was pinned.
struct Change {
  std::weak_ptr<const Snapshot> from = {};
  std::weak_ptr<const Snapshot> to = {};
  std::optional<std::int64_t> pixels = {};  // empty if the two are not of a kind
};

struct ExportProgress {
  std::size_t done = 0;
  std::size_t frames = 0;
};

// The chosen version, on the image shown. No figure here is from a version's first run.
struct Timings {
  Settings settings = {};
  Size size = {};
  Timing timing = {};
  std::vector<KernelReport> kernels = {};
  bool settled = false;  // from many runs, rather than the one that keeps up with a slider
  std::vector<double> history_us = {};
  std::map<std::string, std::vector<double>> kernel_history_us = {};
  Size rated_size = size;
};

// The slow questions about one request, as far as they have been answered.
struct Survey {
  Request request = {};
  std::vector<Trial> ladder = {};
  std::vector<Trial> steps = {};     // those of the whole chain that do any work
  std::optional<Timing> fused = {};  // all of those as one call
  std::vector<Trial> sweep = {};
  std::vector<Trial> traces =
      {};  // of every GPU rung if the request traces, and else of the one below the chosen
  std::optional<Floor> floor = {};
  std::optional<Transfers> transfers = {};
  // The last timing of each version at this size, to show dimmed until there is a new one.
  std::map<std::pair<StepId, std::string>, Timing> earlier = {};
  // Of each of the user's rungs as the file was saved before, on the same image and values.
  std::map<std::string, Timing, std::less<>> save_before = {};
  SavedBench::Baseline baseline = {};
  std::string baseline_problem = {};       // why the request's has no timings for it
  const RecordedLadder* record = nullptr;  // of this step on these pixels, where there is no GPU
  bool has_recorded_values = false;

  [[nodiscard]] std::optional<Timing> earlier_timing(StepId step, const Version& version) const;
};

// The snapshot on show against the reference.
struct Comparison {
  std::weak_ptr<const Snapshot> snapshot = {};
  Difference difference = {};
  Layer wrong = {};  // 255 where they differ; null if nowhere
};

struct Disassembly {
  CodeWanted subject = {};
  assembly::Assembly code = {};
  std::string failure = {};  // why there is none
};

struct Message {
  std::string text = {};
  bool is_error = false;
  std::string saved = {};  // the path of the file that it announces
};

struct Load {
  Wanted wanted = {};
  std::shared_ptr<const Image> image = {};  // null after a failure, which has its message
};

struct Results {
  std::shared_ptr<const Snapshot> snapshot = {};
  std::shared_ptr<const Snapshot> whole = {};  // of all the chain, where that goes on past it
  std::string failure = {};                    // why the newest request gave no snapshot
  std::optional<Timings> timings = {};
  std::shared_ptr<const Survey> survey = {};
  std::optional<Comparison> comparison = {};
  std::shared_ptr<const Trial> traced = {};  // the chosen version, at the chosen block shape
  std::shared_ptr<const Disassembly> disassembly = {};
  std::optional<Change> change = {};
  std::optional<ExportProgress> exporting = {};
  // Each of these is handed over once.
  std::optional<Load> load = {};
  std::optional<Request> oversized = {};  // it did not fit the GPU's free memory
  std::vector<Message> messages = {};
};

// What a survey of that request takes over as its `save_before`.
decltype(Survey::save_before) timings_of_save_before(const Request& request, const Survey& last);

// Whether both run the same steps on the same values up to `last`, whatever their versions.
bool same_values(const Settings& a, const Settings& b, StepId last);

}  // namespace kernelscope::live

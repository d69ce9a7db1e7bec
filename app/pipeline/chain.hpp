// Runs the stages that settings ask for, all on the device or all on the host.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "app/pipeline/raster.hpp"
#include "app/pipeline/settings.hpp"
#include "app/pipeline/user_kernel/runner.hpp"
#include "gpu/runtime/launch.hpp"

namespace kernelscope::pipeline {

// Owns the operators and the buffers between them, and reuses both across calls and sizes. It
// calls CUDA only for a GPU version, whose work it queues on its stream. One thread at a time.
//
//   chain.load(picture);
//   chain.run(settings);
//   chain.output(Operation::canny);   // a view, in the version's memory
class Chain {
 public:
  // Users' kernels need a runner, which outlives the chain.
  explicit Chain(Stream stream = nullptr, user_kernel::Runner* runner = nullptr)
      : stream_(stream), runner_(runner) {}

  // A picture or a mask, which must outlive the runs on it. One on the host is uploaded once, by
  // the first GPU version that needs it; one on the device suits only those.
  void load(const Raster& input);

  // prepare(), then run_operation().
  void run(const Settings& settings, detail::LaunchObserver* observer = nullptr);

  // Uploads and allocates, and runs nothing. Throws an ArgumentError for bad settings.
  void configure(const Settings& settings);

  // configure(), then every stage but the last.
  void prepare(const Settings& settings, detail::LaunchObserver* observer = nullptr);

  // The prepared operation alone, or all of its stages, any number of times. Neither allocates.
  // After an exception, such as an observer's, prepare again.
  void run_operation(detail::LaunchObserver* observer = nullptr);
  void run_stages(detail::LaunchObserver* observer = nullptr);

  // What run_operation() does for a user's kernel, which no observer hears of: runs it in its own
  // process, timed if asked, and puts its pixels in the output.
  const user_kernel::Outcome& run_user_kernel(std::optional<detail::MeasureOptions> measure = {});
  [[nodiscard]] const user_kernel::Outcome& user_outcome() const { return user_outcome_; }

  // Fills the prepared operation's output, so that a pixel that it fails to write shows.
  void poison_output();

  // Each waits for the stream. After an overflow, boxes() grows the capacity and runs boxes again.
  void wait() const;
  [[nodiscard]] LabelSummary label_summary() const;
  [[nodiscard]] std::vector<Box> boxes();

  // Views last until the next load() or prepare(). A stage that did not run has an empty output,
  // and that of boxes is the ids it read. Labels are 32-bit.
  [[nodiscard]] const Raster& input() const { return input_; }
  [[nodiscard]] const Raster& chain_input() const { return chain_input_; }  // where stages read it
  [[nodiscard]] Raster operation_input() const { return input_of(settings_.operation); }
  [[nodiscard]] Raster output(Operation stage) const { return outputs_.at(index_of(stage)); }
  [[nodiscard]] Raster output() const { return output(settings_.operation); }

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Version& version() const { return version_of(settings_); }
  [[nodiscard]] BlockShape block() const;
  [[nodiscard]] std::size_t workspace_bytes() const;  // of the operation alone
  [[nodiscard]] Stream stream() const { return stream_; }

 private:
  static constexpr std::size_t stage_count = 6;
  static std::size_t index_of(Operation stage) { return static_cast<std::size_t>(stage); }

  template <class Self, class Visitor>
  static decltype(auto) visit(Self& self, Operation stage, Visitor&& visitor);

  void place_input();
  void prepare_stage(Operation stage);
  void prepare_operator(Operation stage);
  [[nodiscard]] bool passes_through(Operation stage) const;
  [[nodiscard]] bool is_users(Operation stage) const;
  [[nodiscard]] Raster input_of(Operation stage) const;
  [[nodiscard]] RasterStore& store_of(Operation stage);
  void run_stage(Operation stage, detail::LaunchObserver* observer);
  template <Memory memory, class... OptionalStream>
  void call(Operation stage, OptionalStream... stream);

  Stream stream_;
  user_kernel::Runner* runner_;
  user_kernel::Outcome user_outcome_{};
  Settings settings_;
  std::vector<Operation> stages_;
  Memory memory_ = Memory::host;

  Raster input_;
  Raster chain_input_;
  RasterStore upload_{detail::Allocation::device};
  bool uploaded_ = false;

  Size room_;  // the largest image that the operators serve
  std::uint32_t box_capacity_ = 1024;
  std::tuple<std::optional<Gray>, std::optional<Blur>, std::optional<Sobel>, std::optional<Canny>,
             std::optional<Label>, std::optional<Boxes>>
      operators_;
  std::array<RasterStore, stage_count> host_stores_;
  std::vector<RasterStore> device_stores_;
  std::array<Raster, stage_count> outputs_;
};

}  // namespace kernelscope::pipeline

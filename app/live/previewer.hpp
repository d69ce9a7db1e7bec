// Turns a request into a snapshot at once, and into steady timings once the settings rest.
#pragma once

#include <map>
#include <memory>
#include <stop_token>

#include "app/live/mailbox.hpp"
#include "app/live/workbench.hpp"

namespace kernelscope::live {

class Previewer {
 public:
  Previewer(const Machine& machine, Mailbox& mailbox, user_kernel::Runner* runner = nullptr)
      : bench_(machine, runner), mailbox_(mailbox) {}

  // Null if it was stopped. Throws if the version fails.
  std::shared_ptr<const Snapshot> run(const Request& request, const std::stop_token& stop);

  // The same with no timing and no report, for a chain that is not on show.
  std::shared_ptr<const Snapshot> compute(const Request& request);

  // Gives back spare memory, and times the last snapshot's settings many times.
  void settle(const std::stop_token& stop);

  // Frees what it can, after the GPU's memory has run out.
  void release();

 private:
  [[nodiscard]] bool has_timings_of(const Request& request) const;
  Layer place_input(const Request& request);
  void keep_outputs(Snapshot& snapshot);
  void keep_other(const AnyView& output, bool is_array, StepResult& result);
  void inspect(const Values& values, const Image& image, StepResult& result);
  void record(const Measurement& measured, bool settled);

  Workbench bench_;
  Mailbox& mailbox_;
  LayerPool uploads_;
  std::map<StepId, LayerPool> outputs_;
  LayerPool others_;
  LayerPool cells_;
  AnyImage device_counts_{Allocation::device};
  Layer upload_;
  std::weak_ptr<const AnyView> uploaded_from_;
  std::shared_ptr<const Snapshot> last_;
  std::optional<Timings> timings_;
  Clock::time_point kernels_due_;
};

}  // namespace kernelscope::live

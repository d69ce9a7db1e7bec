// The slow questions about one image: how fast is every version and every step, is each right,
// what limits the chosen one, and which block shape is best. It can stop after any trial, and keeps
// those that still apply.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>

#include "app/live/mailbox.hpp"
#include "app/live/workbench.hpp"

namespace kernelscope::live {

class Surveyor {
 public:
  Surveyor(const Machine& machine, Mailbox& mailbox, user_kernel::Runner* runner = nullptr)
      : has_gpu_(machine.gpu), bench_(machine, runner), mailbox_(mailbox) {}

  // Of the chosen version. A survey checks it.
  void trace(const Request& request, const std::stop_token& stop);

  // `snapshot` is null if the chosen version failed.
  void survey(const Request& request, const std::shared_ptr<const Snapshot>& snapshot,
              const std::stop_token& stop);

 private:
  void take_up(const Request& request);
  [[nodiscard]] TimedWork work();
  void find_baseline();
  void find_record();
  void time_ladder(Memory memory);
  void if_it_fits(const std::function<void()>& measure);
  void time_steps();
  void time_fused();
  void explain_chosen();
  void trace_ladder();
  void check_ladder();
  void judge(const std::shared_ptr<const Snapshot>& snapshot);
  [[nodiscard]] TimingOptions timing(Seconds budget);
  void publish();
  void publish_trace();

  bool has_gpu_;
  Workbench bench_;
  Mailbox& mailbox_;
  std::stop_token stop_;
  Survey survey_;
  std::weak_ptr<const Image> summed_;
  std::string checksum_;         // of that image
  std::optional<Trial> traced_;  // until it has been checked
};

}  // namespace kernelscope::live
